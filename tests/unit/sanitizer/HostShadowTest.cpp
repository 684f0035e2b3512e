//===- HostShadowTest.cpp - Reading host ASan's shadow --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "memory/ShadowTable.h"
#include "unified/CleanRanges.h"
#include "gtest/gtest.h"
#include <random>

namespace omptarget_asan::unified {
namespace {

/// Random objects and redzones, both as a shadow and as a flag for each byte.
class HostShadowTest : public testing::Test {
protected:
  static constexpr uint64_t Base = uint64_t(1) << 24, Size = 1 << 13;

  void shuffle() {
    for (uint64_t At = 0; At < Size; At += 8) {
      bool IsClean = Random() % 32;
      int Usable = IsClean ? 8 : Random() % 8;
      Bytes[At / 8] = Usable ? Usable % 8 : int8_t(Poison::HeapRedzone);
      for (int I = 0; I < 8; ++I)
        IsPoisoned[At + I] = I >= Usable;
    }
  }

  std::mt19937 Random{1};
  alignas(8) int8_t Bytes[Size / 8] = {};
  bool IsPoisoned[Size] = {};
  abi::HostShadow Shadow{reinterpret_cast<uint64_t>(Bytes) - Base / 8};
};

} // namespace

TEST_F(HostShadowTest, AnAccessIsBadIfAnyOfItsBytesIs) {
  shuffle();
  for (uint64_t First = 0; First < Size - 64; ++First)
    for (uint64_t Length : {1, 2, 3, 4, 8, 9, 16, 64})
      ASSERT_EQ(
          Shadow.isPoisoned(Base + First, Length),
          llvm::is_contained(llvm::ArrayRef(IsPoisoned + First, Length), true))
          << First << " " << Length;
}

TEST_F(HostShadowTest, AScanEndsAtPoisonOrAtItsLimits) {
  for (int Round = 0; Round < 4; ++Round) {
    shuffle();
    for (uint64_t At = 0; At < Size; At += 1 + Random() % 4) {
      if (IsPoisoned[At])
        continue;
      uint64_t Low = At - std::min<uint64_t>(At, Random() % 600),
               High = std::min<uint64_t>(Size, At + 1 + Random() % 600);
      uint64_t Begin = At, End = At;
      while (Begin > Low && !IsPoisoned[Begin - 1])
        --Begin;
      while (End < High && !IsPoisoned[End])
        ++End;
      Range Found = scanForPoison(Shadow, Base + At, {Base + Low, Base + High});
      ASSERT_EQ(Found.Begin - Base, Begin) << At;
      ASSERT_EQ(Found.End - Base, End) << At;
    }
  }
}

TEST(HostShadow, CoversOnlyTheProgramsAddresses) {
  abi::HostShadow Shadow(0x7fff8000);
  for (uint64_t Address :
       {0x400000UL, 0x7fff7fffUL, 0x10007fff8000UL, 0x7fffffffffffUL})
    EXPECT_TRUE(Shadow.covers(Address)) << Address;
  for (uint64_t Address : {0UL, 0x8000UL, 0x7fff8000UL, 0x10007fff7fffUL,
                           0x800000000000UL, UINT64_MAX})
    EXPECT_FALSE(Shadow.covers(Address)) << Address;
}

TEST(HostShadow, EveryListedBlockIsFound) {
  ShadowTable Table;
  auto Shadow = reinterpret_cast<uint64_t>(Table.bytes().data());
  std::vector<Range> Blocks;
  for (uint64_t Begin = 100; Blocks.size() < abi::shadow::NumHostBlocks;
       Begin += 100) {
    Blocks.push_back({Begin, Begin + 50});
    Table.setHostBlocks(Blocks);
    for (Range Block : Blocks)
      for (uint64_t Address : {Block.Begin, Block.End - 1})
        ASSERT_EQ(abi::shadow::hostBlockNear(Shadow, Address).End, Block.End);
  }
  Table.setHostBlocks({});
  EXPECT_FALSE(abi::shadow::hostBlockNear(Shadow, 100).contains(100));
}

} // namespace omptarget_asan::unified
