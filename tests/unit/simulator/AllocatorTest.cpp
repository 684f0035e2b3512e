//===- AllocatorTest.cpp - The layout of device memory --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "memory/Allocator.h"

#include <gtest/gtest.h>

#include <random>

using namespace amdgpusim;
using namespace llvm;

namespace {

constexpr uint64_t MiB = 1 << 20, GiB = 1 << 30;

class Memory : public testing::Test {
protected:
  std::unique_ptr<Allocator> create() {
    return cantFail(Allocator::create(Arch, Options, Stats));
  }
  static uint32_t &wordAt(const Allocator &Pools, uint64_t Address) {
    return *reinterpret_cast<uint32_t *>(
        Pools.pageTable().find(Address)->at(Address));
  }

  const Architecture &Arch = cantFail(findArchitecture("gfx1100"));
  Config Options;
  Statistics Stats;
};

TEST(FreeRanges, TakesTheBestFitAndMerges) {
  FreeRanges Ranges;
  Ranges.add(100, 50);
  Ranges.add(200, 20);
  EXPECT_EQ(Ranges.take(10), 200U);
  EXPECT_EQ(Ranges.take(20, FreeRanges::End::High), 130U);
  EXPECT_FALSE(Ranges.take(31));
  Ranges.add(130, 80);
  EXPECT_EQ(Ranges.take(120), 100U);
}

TEST_F(Memory, NewMemoryIsDirtyAndRecycledMemoryIsKept) {
  auto Pools = create();
  uint64_t Small = cantFail(Pools->allocateVram(0, 100));
  EXPECT_EQ(wordAt(*Pools, Small), Junk);
  EXPECT_EQ(wordAt(*Pools, cantFail(Pools->allocateVram(0, GiB))), Junk);
  EXPECT_EQ(wordAt(*Pools, cantFail(Pools->allocateSystem(100))), Junk);

  wordAt(*Pools, Small) = 77;
  ASSERT_TRUE(Pools->free(Small));
  ASSERT_EQ(cantFail(Pools->allocateVram(0, 200)), Small);
  EXPECT_EQ(wordAt(*Pools, Small), 77U);
}

TEST_F(Memory, AddressesGoInEitherOrder) {
  for (bool Ascending : {false, true}) {
    Options.AscendingAddresses = Ascending;
    auto Pools = create();
    uint64_t Code = cantFail(Pools->allocateCode(0, 100));
    uint64_t Heap = cantFail(Pools->allocateVram(0, 512 * MiB));
    EXPECT_EQ(Heap > Code, Ascending);
  }
}

TEST_F(Memory, FragmentsCanBeDisabled) {
  ::setenv("HSA_DISABLE_FRAGMENT_ALLOCATOR", "1", /*overwrite=*/1);
  auto Pools = create();
  ::unsetenv("HSA_DISABLE_FRAGMENT_ALLOCATOR");
  uint64_t Small = cantFail(Pools->allocateVram(0, 100));
  EXPECT_TRUE(Pools->pageTable().find(Small + PageSize - 1));
  EXPECT_FALSE(Pools->pageTable().find(Small + PageSize));
  Pools->free(Small);
  EXPECT_FALSE(Pools->pageTable().find(Small));
}

TEST_F(Memory, VramRunsOut) {
  auto Pools = create();
  uint64_t All = cantFail(Pools->allocateVram(0, Arch.MemoryBytes));
  EXPECT_TRUE(errorToBool(Pools->allocateVram(0, 1).takeError()));
  Pools->free(All);
  EXPECT_TRUE(errorToBool(Pools->allocateVram(0, UINT64_MAX).takeError()));
  EXPECT_FALSE(errorToBool(Pools->allocateVram(0, 1).takeError()));
}

TEST_F(Memory, LocksLastUntilTheLastUnlock) {
  auto Pools = create();
  uint32_t Word = 0;
  auto Host = reinterpret_cast<uint64_t>(&Word);
  uint64_t First = cantFail(Pools->lock(Host, 4, AllDevices));
  uint64_t Second = cantFail(Pools->lock(Host, 4, AllDevices));
  Pools->unlock(Host);
  EXPECT_EQ(&wordAt(*Pools, First), &Word);
  EXPECT_EQ(&wordAt(*Pools, Second), &Word);
  Pools->unlock(Host);
  EXPECT_FALSE(Pools->find(Host));

  uint64_t Vram = cantFail(Pools->allocateVram(0, 4));
  EXPECT_TRUE(errorToBool(Pools->lock(Vram, 4, AllDevices).takeError()));
  EXPECT_TRUE(errorToBool(Pools->lock(8, 4, AllDevices).takeError()));
}

TEST_F(Memory, LiveAllocationsNeverOverlap) {
  auto Pools = create();
  std::mt19937_64 Random(1);
  std::map<uint64_t, uint64_t> Live;
  for (unsigned Step = 0; Step < 2000; ++Step) {
    if (Live.size() > Random() % 64) {
      auto Victim = std::next(Live.begin(), Random() % Live.size());
      ASSERT_TRUE(Pools->free(Victim->first));
      Live.erase(Victim);
      continue;
    }
    uint64_t Size = 1 + (Random() % (4 * MiB) >> Random() % 16);
    uint64_t Address = cantFail(Pools->allocateVram(0, Size));
    ASSERT_TRUE(Pools->pageTable().find(Address)->contains(Address, Size));
    ASSERT_TRUE(Live.emplace(Address, Size).second);
    uint64_t End = 0;
    for (auto [Start, Bytes] : Live)
      ASSERT_GE(Start, std::exchange(End, Start + Bytes));
  }
}

} // namespace
