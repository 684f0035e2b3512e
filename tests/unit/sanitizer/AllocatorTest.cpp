//===- AllocatorTest.cpp - Redzones and quarantine ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "memory/Allocator.h"
#include "FakeDevice.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;

namespace omptarget_asan {

namespace {
struct AllocatorTest : testing::Test {
  Allocation &allocate(uint64_t Size) {
    return cantFail(Memory.allocate(D, Size, MemoryKind::Device));
  }

  FakeDevice D;
  AllocationMap Map;
  Allocator Memory{Map};
};
} // namespace

TEST_F(AllocatorTest, AgreesWithModel) {
  constexpr uint64_t Redzone = 300, QuarantineSize = 1 << 20;
  Memory.enable(Redzone, QuarantineSize);
  std::mt19937 Random(3);
  std::vector<Allocation *> Live;
  std::deque<Allocation> Freed;
  uint64_t FreedBytes = 0;

  auto Expect = [&](Range Object, abi::RegionKind Kind) {
    for (uint64_t Address :
         {Object.Begin - Redzone, Object.Begin, Object.End + Redzone - 1}) {
      const abi::Region *R = Map.shadow().lookup(Address);
      ASSERT_TRUE(R && R->Kind == Kind && R->Object.Begin == Object.Begin &&
                  R->Object.End == Object.End);
    }
  };

  for (int Step = 0; Step < 2000; ++Step) {
    if (Live.empty() || Random() % 100 < 52) {
      uint64_t Size = 1 + Random() % (1U << Random() % 19);
      Live.push_back(&allocate(Size));
      EXPECT_EQ(Live.back()->Object.size(), Size);
      EXPECT_EQ(Live.back()->Object.Begin % 256, 0U);
    } else {
      std::swap(Live[Random() % Live.size()], Live.back());
      Freed.push_back(*Live.back());
      cantFail(Memory.free(*Live.back()));
      Live.pop_back();
      for (FreedBytes += Freed.back().Block.size(); FreedBytes > QuarantineSize;
           Freed.pop_front()) {
        FreedBytes -= Freed.front().Block.size();
        EXPECT_EQ(Map.shadow().lookup(Freed.front().Object.Begin), nullptr);
        EXPECT_NE(Memory.findReleased(Freed.front().Object.Begin), nullptr);
      }
    }
    uint64_t LiveBytes = 0;
    for (const Allocation *A : Live) {
      Expect(A->Object, abi::RegionKind::Live);
      LiveBytes += A->Block.size();
    }
    for (const Allocation &A : Freed)
      Expect(A.Object, abi::RegionKind::Freed);
    ASSERT_EQ(D.Used, LiveBytes + FreedBytes + Memory.spareBytes());
    ASSERT_LE(Memory.spareBytes(), 2 * BlockPool::SlabSize);
  }
}

TEST_F(AllocatorTest, PackedBuffersKeepTheirDistance) {
  constexpr uint64_t Redzone = 700;
  Memory.enable(Redzone, 1 << 16);
  std::mt19937 Random(4);
  std::vector<Allocation *> Live;
  for (int Step = 0; Step < 20000; ++Step) {
    if (Live.size() < 3000 || Random() % 2) {
      Live.push_back(&allocate(1 + Random() % (1U << Random() % 17)));
      continue;
    }
    std::swap(Live[Random() % Live.size()], Live.back());
    cantFail(Memory.free(*Live.back()));
    Live.pop_back();
  }

  uint64_t End = 0, Blocks = 0;
  for (const Allocation &A : Map.all()) {
    ASSERT_GE(A.Object.Begin, End + Redzone);
    ASSERT_EQ(A.Object.Begin % 256, 0U);
    End = A.Object.End;
    Blocks += A.Block.size();
    for (uint64_t At : {A.Object.Begin - Redzone / 2, End + Redzone / 2 - 1})
      ASSERT_EQ(Map.shadow().lookup(At)->Object.End, End);
  }
  EXPECT_EQ(D.Used, Blocks + Memory.spareBytes());
  for (Allocation *A : Live)
    cantFail(Memory.free(*A));
  cantFail(Memory.detach(D));
  EXPECT_EQ(D.Used, 0U);
}

TEST_F(AllocatorTest, PacksOnlyWhileVeryManyAreLive) {
  Memory.enable(1024, 0);
  Allocation &First = allocate(64);
  for (uint64_t Count = 1; Count < Allocator::MaxRoomy; ++Count)
    ASSERT_EQ(allocate(64).Block.size(), 4096U);
  cantFail(Memory.free(First));
  EXPECT_EQ(allocate(64).Block.size(), 4096U);
  EXPECT_EQ(allocate(4096).Block.size(), 4096U + 1024);
  Memory.stopPacking();
  EXPECT_EQ(allocate(4096).Object.Begin % 4096, 0U);
}

TEST_F(AllocatorTest, LargeBuffersCostUnderTwoPercent) {
  Memory.enable(1024, 0);
  constexpr uint64_t Size = uint64_t(5) << 30;
  EXPECT_EQ(allocate(Size).Object.size(), Size);
  EXPECT_LT(D.Used, Size + Size / 50);
}

TEST_F(AllocatorTest, AlignsACopyNoMoreThanItsOriginal) {
  Memory.enable(1024, 0);
  constexpr uint64_t Size = 64 << 10;
  auto CopyOf = [&](uint64_t HostAddress) -> Allocation & {
    return cantFail(Memory.allocate(D, Size, MemoryKind::Device, HostAddress));
  };
  EXPECT_EQ(CopyOf(0x7010).Block.size(), Size + 4096);
  EXPECT_EQ(CopyOf(0x7800).Block.size(), Size + 4096);
  EXPECT_EQ(CopyOf(0x7800).Object.Begin % 2048, 0U);
  EXPECT_EQ(CopyOf(0x7000).Object.Begin % 4096, 0U);
  EXPECT_EQ(allocate(Size).Object.Begin % 4096, 0U);
}

TEST_F(AllocatorTest, GetsSmallBlocksInBulkAndGivesThemBack) {
  Memory.enable(1024, 0);
  std::vector<Allocation *> Live(1024);
  for (Allocation *&A : Live)
    A = &allocate(64);
  EXPECT_EQ(D.NumAllocations, 4U);
  EXPECT_EQ(Memory.spareBytes(), 0U);
  for (Allocation *A : Live)
    cantFail(Memory.free(*A));
  EXPECT_EQ(D.Used, BlockPool::SlabSize);

  for (int Turn = 0; Turn < 1000; ++Turn)
    cantFail(Memory.free(allocate(64)));
  EXPECT_EQ(D.NumAllocations, 4U);
  cantFail(Memory.detach(D));
  EXPECT_EQ(D.Used, 0U);
}

TEST_F(AllocatorTest, SlabsNeverMakeAnAllocationFail) {
  Memory.enable(1024, 0);
  D.Capacity = BlockPool::SlabSize + 8192;
  cantFail(Memory.free(allocate(64)));
  EXPECT_EQ(allocate(900000).Object.size(), 900000U);
  EXPECT_EQ(allocate(64).Object.size(), 64U);
}

TEST_F(AllocatorTest, KeepsEachDevicesBlocksApart) {
  Memory.enable(1024, 0);
  FakeDevice Other;
  allocate(64);
  cantFail(Memory.allocate(Other, 64, MemoryKind::Device));
  EXPECT_EQ(Other.Used, BlockPool::SlabSize);
  cantFail(Memory.detach(Other));
  EXPECT_EQ(Memory.spareBytes(), BlockPool::SlabSize - 4096);
}

TEST_F(AllocatorTest, GivesUpTheQuarantineBeforeItFails) {
  Memory.enable(1024, 1 << 30);
  D.Capacity = 1 << 20;
  cantFail(Memory.free(allocate(600000)));
  EXPECT_EQ(allocate(700000).Object.size(), 700000U);
  for (uint64_t Size : {uint64_t(600000), UINT64_MAX - 100, UINT64_MAX / 2})
    EXPECT_TRUE(
        errorToBool(Memory.allocate(D, Size, MemoryKind::Device).takeError()));
}

TEST_F(AllocatorTest, RecordsButDoesNotPadBeforeItIsEnabled) {
  Allocation &A = allocate(24);
  EXPECT_EQ(D.Used, 24U);
  EXPECT_EQ(Map.shadow().lookup(A.Object.Begin)->Object.End,
            A.Object.Begin + 24);
  cantFail(Memory.free(A));
  EXPECT_EQ(D.Used, 0U);
}

} // namespace omptarget_asan
