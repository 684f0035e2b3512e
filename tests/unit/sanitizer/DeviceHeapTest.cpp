//===- DeviceHeapTest.cpp - The device's malloc ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TestHeap.h"
#include "gtest/gtest.h"
#include <map>
#include <random>

namespace omptarget_asan {

TEST(DeviceHeap, EveryAddressLeadsToItsChunk) {
  std::mt19937 Random(4);
  TestHeap Heap(16 << 20, 1 << 16);
  std::map<uint64_t, abi::Chunk *> Live;
  for (int Step = 0; Step < 20000; ++Step) {
    if (Live.size() == 50) {
      auto Victim = std::next(Live.begin(), Random() % 50);
      ASSERT_TRUE(Heap->free(*Victim->second, 2));
      ASSERT_FALSE(Heap->free(*Victim->second, 3));
      Live.erase(Victim);
    }
    // In all, these come to several times the heap.
    uint64_t Size = Random() % (1U << Random() % 17);
    abi::Chunk *C = Heap.allocate(Size);
    ASSERT_NE(C, nullptr) << Step;
    ASSERT_TRUE(Live.emplace(C->address(), C).second);
    abi::Range Object = C->object();
    ASSERT_EQ(Object.size(), Size);
    for (uint64_t Address : {C->address(), Object.Begin + Size / 2,
                             Object.End + abi::Heap::MinRedzone - 1})
      ASSERT_EQ(Heap->find(Address), C);
  }
}

TEST(DeviceHeap, ReusesTheOldestChunkOnlyAfterItsQuarantine) {
  TestHeap Heap(1 << 20, 10 * 96);
  std::vector<abi::Chunk *> Order;
  for (int I = 0; I < 12; ++I) {
    Order.push_back(Heap.allocate(40));
    Heap->free(*Order.back(), 2);
  }
  EXPECT_EQ(std::count(Order.begin(), Order.end() - 1, Order[0]), 1);
  EXPECT_EQ(Order.back(), Order[0]);
}

TEST(DeviceHeap, GivesUpItsQuarantineWhenFull) {
  TestHeap Heap(1 << 20, 1 << 20);
  std::vector<abi::Chunk *> All;
  while (abi::Chunk *C = Heap.allocate(1000))
    All.push_back(C);
  for (abi::Chunk *C : All)
    Heap->free(*C, 2);
  for (abi::Chunk *C : All)
    ASSERT_EQ(Heap.allocate(1000), C);
  EXPECT_EQ(Heap.allocate(1000), nullptr);
}

TEST(DeviceHeap, RefusesWhatDoesNotFit) {
  TestHeap Heap(1 << 20, 0);
  EXPECT_EQ(Heap.allocate(UINT64_MAX), nullptr);
  EXPECT_NE(Heap.allocate(600000), nullptr);
  EXPECT_EQ(Heap.allocate(600000), nullptr);
  EXPECT_NE(Heap.allocate(100), nullptr);
}

} // namespace omptarget_asan
