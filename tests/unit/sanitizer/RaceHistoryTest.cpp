//===- RaceHistoryTest.cpp - A cell against all pairs ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "omptarget-asan/RaceHistory.h"
#include "llvm/ADT/STLExtras.h"
#include "gtest/gtest.h"
#include <deque>
#include <random>

using namespace omptarget_asan::abi::races;

namespace {

struct Access {
  uint32_t Team, Thread, Epoch;
  AccessKind Kind;
  uint32_t Value;
};

} // namespace

static bool race(const Access &A, const Access &B) {
  auto Writes = [](const Access &X) {
    return X.Kind != Read && X.Kind != AtomicRead;
  };
  auto IsAtomic = [](const Access &X) {
    return X.Kind == AtomicRead || X.Kind == AtomicWrite;
  };
  auto Stores = [](const Access &X) {
    return X.Kind == WriteValue || X.Kind == WriteAny;
  };
  bool MayBeSame =
      A.Kind == WriteAny || B.Kind == WriteAny || A.Value == B.Value;
  return (A.Team != B.Team || (A.Epoch == B.Epoch && A.Thread != B.Thread)) &&
         (Writes(A) || Writes(B)) && !(IsAtomic(A) && IsAtomic(B)) &&
         !(Stores(A) && Stores(B) && MayBeSame);
}

/// The accesses that may follow \p Earlier, but for the names of new teams and
/// threads.
static llvm::SmallVector<Access> successorsOf(llvm::ArrayRef<Access> Earlier) {
  llvm::SmallVector<Access> Next;
  auto Add = [&](uint32_t Team, uint32_t Thread, uint32_t Epoch) {
    for (uint32_t Kind = 0; Kind < NumKinds; ++Kind)
      Next.push_back({Team, Thread, Epoch, AccessKind(Kind), 0});
    Next.push_back({Team, Thread, Epoch, WriteValue, 1});
  };
  for (uint32_t Team = 0;; ++Team) {
    uint32_t Epoch = 0, NumThreads = 0;
    for (const Access &A : Earlier)
      if (A.Team == Team) {
        NumThreads = std::max(A.Epoch == Epoch ? NumThreads : 0, A.Thread + 1);
        Epoch = A.Epoch;
      }
    for (uint32_t Thread = 0; Thread <= NumThreads; ++Thread)
      Add(Team, Thread, Epoch);
    if (!NumThreads)
      return Next;
    Add(Team, 0, Epoch + 1);
  }
}

namespace {

class RaceHistoryTest : public testing::Test {
protected:
  /// An access's site is twice its place in \p Accesses.
  uint64_t cellOf(llvm::ArrayRef<Access> Accesses, uint32_t At) const {
    const Access &A = Accesses[At];
    return Layout.place(2 * At, A.Thread, A.Team, A.Epoch) | A.Kind |
           cell::BytesMask | cell::hashValue(A.Value) | 1 << cell::StampShift;
  }

  /// The first access that races, and the other's cell.
  std::optional<std::pair<uint32_t, uint64_t>>
  findFirstRace(llvm::ArrayRef<Access> Accesses) {
    // A witness of an earlier schedule is then another cell's.
    uint64_t &Cell = Cells.emplace_back();
    History H(reinterpret_cast<uint64_t>(&Cell), Layout,
              reinterpret_cast<uint64_t>(Witnesses.data()));
    for (uint32_t At = 0; At < Accesses.size(); ++At) {
      uint64_t New = cellOf(Accesses, At);
      if (Race Found = H.add(New, 0, /*IsPerTeam=*/false, Steps); Found.Step)
        return std::pair(At, H.findOther(Found, New, Steps));
    }
    return std::nullopt;
  }

  /// Tries all ways to go on from \p Accesses, which do not race.
  void explore(llvm::SmallVectorImpl<Access> &Accesses, size_t MaxSize) {
    for (const Access &New : successorsOf(Accesses)) {
      auto RacesWithNew = [&](const Access &A) { return race(A, New); };
      bool IsRace = llvm::any_of(Accesses, RacesWithNew);
      // A later write of an unknown value may hide a known one.
      bool MayPass =
          llvm::any_of(Accesses,
                       [](const Access &A) { return A.Kind == WriteAny; }) &&
          New.Kind == WriteValue &&
          llvm::all_of(Accesses, [&](const Access &A) {
            return !RacesWithNew(A) || A.Kind == WriteValue;
          });
      Accesses.push_back(New);
      auto Found = findFirstRace(Accesses);
      ASSERT_TRUE(Found ? IsRace : !IsRace || MayPass)
          << testing::PrintToString(Accesses);
      if (Found && Found->second) {
        ASSERT_TRUE(RacesWithNew(Accesses[Layout.siteOf(Found->second) / 2]))
            << testing::PrintToString(Accesses);
      }
      if (!IsRace && Accesses.size() < MaxSize)
        explore(Accesses, MaxSize);
      if (HasFatalFailure())
        return;
      Accesses.pop_back();
    }
  }

  const StepTable Steps;
  CellLayout Layout = CellLayout::get(5, 3, 3);
  std::deque<uint64_t> Cells;
  std::vector<Witness> Witnesses =
      std::vector<Witness>(1 << Witness::IndexBits);
};

TEST_F(RaceHistoryTest, FindsTheFirstRaceOfAnySchedule) {
  constexpr AccessKind Kinds[] = {Read, Read, Write, WriteValue, AtomicWrite};
  std::mt19937 Random(1);
  for (int Round = 0; Round < 100000; ++Round) {
    llvm::SmallVector<Access, 8> Accesses;
    uint32_t Epochs[3] = {};
    std::optional<uint32_t> First;
    while (!First && Accesses.size() < 8) {
      uint32_t Team = Random() % 5 ? 0 : Random() % 3;
      Epochs[Team] += Random() % 3 == 0;
      Access New = {Team, uint32_t(Random() % 3), Epochs[Team],
                    Kinds[Random() % std::size(Kinds)], Random() % 4 == 0};
      if (llvm::any_of(Accesses, [&](const Access &A) { return race(A, New); }))
        First = Accesses.size();
      Accesses.push_back(New);
    }

    auto Found = findFirstRace(Accesses);
    ASSERT_EQ(Found ? std::optional(Found->first) : std::nullopt, First)
        << "in round " << Round;
    if (Found) {
      ASSERT_NE(Found->second, 0U) << "in round " << Round;
    }
  }
}

TEST_F(RaceHistoryTest, FindsAndBlamesRightlyInAllShortSchedules) {
  llvm::SmallVector<Access> Accesses;
  explore(Accesses, /*MaxSize=*/5);
}

TEST_F(RaceHistoryTest, EpochsThatDoNotFitOrderEverything) {
  Layout = CellLayout::get(20, 10, 20);
  uint32_t Last = Layout.LastEpoch;
  EXPECT_TRUE(
      findFirstRace({{0, 0, Last - 1, Write, 0}, {0, 1, Last - 1, Read, 0}}));
  for (uint32_t Later : {Last + 1, 2 * Last + 1})
    EXPECT_FALSE(
        findFirstRace({{0, 0, Last, Write, 0}, {0, 1, Later, Read, 0}}));
}

} // namespace
