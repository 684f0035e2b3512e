//===- ShadowTest.cpp - The shadow against a sorted map -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FakeDevice.h"
#include "launch/DeviceShadow.h"
#include "memory/AllocationMap.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;

namespace omptarget_asan {

static abi::Region regionFor(Range Block) {
  return {Block, 0, abi::RegionKind::Live, 0};
}

static uint64_t update(DeviceShadow &Copy, ShadowTable &Table) {
  cantFail(Copy.stage(Table, Table.takeChanges()));
  return cantFail(Copy.upload());
}

TEST(Shadow, DeviceCopyAgreesWithModel) {
  std::mt19937_64 Random(1);
  FakeDevice D;
  ShadowTable Table;
  DeviceShadow Copy(D);
  std::map<uint64_t, uint64_t> Model;
  auto BlockOf = [&](uint64_t Address) -> uint64_t {
    auto It = Model.upper_bound(Address);
    if (It == Model.begin())
      return 0;
    --It;
    return Address < It->second ? It->first : 0;
  };
  // Every magnitude is as likely as any other.
  auto Granules = [&](unsigned MaxBits) {
    return 8 + 8 * (Random() % (uint64_t(1) << Random() % MaxBits));
  };

  std::vector<uint64_t> Probes = {0, UINT64_MAX, uint64_t(1) << 48};
  for (int Step = 1; Step <= 6000; ++Step) {
    uint64_t Begin = Granules(44), End = Begin + Granules(38);
    auto Next = Model.lower_bound(Begin);
    if (Step % 3 == 0 && Next != Model.end()) {
      Table.erase({Next->first, Next->second});
      Model.erase(Next);
    } else if (!BlockOf(Begin) && (Next == Model.end() || End <= Next->first)) {
      Table.insert({Begin, End}, regionFor({Begin, End}));
      Model[Begin] = End;
      Probes.insert(
          Probes.end(),
          {Begin - 1, Begin, Begin + Random() % (End - Begin), End - 1, End});
    }
    if (Step == 4000)
      Table.widen();
    if (Step % 200)
      continue;
    uint64_t Shadow = update(Copy, Table);
    for (uint64_t Address : Probes) {
      const abi::Region *Found = abi::shadow::lookup(Shadow, Address);
      ASSERT_EQ(Found ? Found->Object.Begin : 0, BlockOf(Address)) << Address;
    }
  }
  EXPECT_GT(Table.bytes().size(), 256U << 10) << "the device's copy never grew";
}

/// As code of versions 1 to 4 finds it.
static uint64_t lookUpWide(uint64_t Shadow, uint64_t Address) {
  uint32_t Node = 0;
  for (int Shift = 39; Shift >= 3; Shift -= 9) {
    Node = abi::objectAt<uint32_t>(Shadow + Node)[Address >> Shift & 511];
    if (Node & 1)
      return abi::objectAt<abi::Region>(Shadow + Node - 1)->Object.Begin;
    if (!Node)
      break;
  }
  return 0;
}

TEST(Shadow, WidensForOldCodeAndSparesRunningKernels) {
  FakeDevice D;
  ShadowTable Table;
  DeviceShadow Copy(D);
  constexpr uint64_t First = 0x7f0000001008, Pitch = 1000, Size = 600;
  auto Insert = [&](uint64_t From, uint64_t To) {
    for (uint64_t At = First + From * Pitch; At < First + To * Pitch;
         At += Pitch)
      Table.insert({At, At + Size}, regionFor({At, At + Size}));
  };
  Insert(0, 20);
  uint64_t Narrow = update(Copy, Table);
  Table.addHint(First, {First, First + Size});
  Table.widen();
  Table.withdrawHint(First, {First, First + Size});
  Table.addHint(First + Pitch, {First + Pitch, First + Pitch + Size});
  Insert(20, 40);
  uint64_t Wide = update(Copy, Table);
  EXPECT_NE(Wide, Narrow);
  auto HintAt = [&](uint32_t Offset) {
    return abi::objectAt<Range>(Wide + Offset)->Begin;
  };
  EXPECT_EQ(HintAt(abi::shadow::hintOffset(First)), abi::NoMemory.Begin);
  EXPECT_EQ(HintAt(abi::shadow::oldHintOffset(First + Pitch)), First + Pitch);
  for (uint64_t Offset = 0; Offset < 40 * Pitch; Offset += 8)
    ASSERT_EQ(lookUpWide(Wide, First + Offset),
              Offset % Pitch < Size ? First + alignDown(Offset, Pitch) : 0);
}

TEST(Shadow, CostDoesNotGrowWithSizeOrHistory) {
  FakeDevice D;
  ShadowTable Table;
  DeviceShadow Copy(D);
  update(Copy, Table);
  for (uint64_t I = 1; I < 100; ++I) {
    Range Block = {(I << 40) + 8, (I << 40) + (uint64_t(1) << 39) + 64};
    D.BytesWritten = 0;
    Table.insert(Block, regionFor(Block));
    update(Copy, Table);
    // One copy may span the hints, between the root and the other nodes.
    EXPECT_LE(D.BytesWritten,
              abi::shadow::HostBlocksEnd + 9 * ShadowTable::PageSize);
    Table.erase(Block);
  }
  EXPECT_LE(Table.bytes().size() - ShadowTable().bytes().size(),
            9 * ShadowTable::PageSize);
}

TEST(Shadow, HintsOfferOnlyMemoryThatMayBeUsed) {
  AllocationMap Map;
  auto Hint = [&](uint64_t Pointer) {
    Range Offered = Map.shadow().hintFor(Pointer);
    return std::pair(Offered.Begin, Offered.End);
  };
  const auto None = std::pair(abi::NoMemory.Begin, abi::NoMemory.End);
  Allocation Section;
  Section.Block = {0x10000, 0x11000};
  Section.Object = {0x10100, 0x10200};
  const auto Whole = std::pair(Section.Object.Begin, Section.Object.End);

  Allocation &A = Map.insert(Section);
  EXPECT_EQ(Hint(0x10100), Whole);
  Map.edit(A, [](Allocation &Edited) { Edited.SectionOffset = 0x800; });
  EXPECT_EQ(Hint(0x10100), None);
  EXPECT_EQ(Hint(0xf900), Whole);
  Map.edit(A, [](Allocation &Edited) { Edited.Poison = 8; });
  EXPECT_EQ(Hint(0xf900), None);
  Map.erase(A);

  Map.edit(Map.insert(Section),
           [](Allocation &Edited) { Edited.IsFreed = true; });
  EXPECT_EQ(Hint(0x10100), None);
  Map.erase(*Map.find(0x10100));
  Map.erase(Map.insert(Section));
  EXPECT_EQ(Hint(0x10100), None);
}

TEST(Shadow, OverlappingForeignRangesAgreeWithModel) {
  std::mt19937 Random(2);
  AllocationMap Map;
  std::map<uint64_t, uint64_t> Model;
  for (int Step = 0; Step < 2000; ++Step) {
    uint64_t Begin = 4096 + Random() % 40 * 13;
    if (Model.erase(Begin)) {
      ASSERT_TRUE(Map.removeForeign(Begin));
    } else if (Model.size() < 6) {
      Model[Begin] = Begin + 1 + Random() % 100;
      Map.addForeign({Begin, Model[Begin]});
    }
    for (uint64_t Address = 4000; Address < 4800; Address += 8) {
      bool IsCovered = any_of(Model, [&](const auto &R) {
        return Address + 8 > R.first && Address < R.second;
      });
      ASSERT_EQ(Map.shadow().lookup(Address) != nullptr, IsCovered) << Step;
    }
    // An access may run on to the next gap, and no further.
    for (uint64_t Address = 4800, Gap = 0; Address >= 4000; Address -= 8) {
      if (const abi::Region *Found = Map.shadow().lookup(Address))
        ASSERT_EQ(Found->Object.End, Gap) << Step;
      else
        Gap = Address;
    }
  }
}

} // namespace omptarget_asan
