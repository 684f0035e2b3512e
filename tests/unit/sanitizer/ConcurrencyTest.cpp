//===- ConcurrencyTest.cpp - The lock-free code, under TSan ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TestHeap.h"
#include "queue/RingReader.h"
#include "gtest/gtest.h"
#include <atomic>
#include <memory>
#include <set>
#include <thread>

namespace omptarget_asan {

template <typename BodyFn>
static std::vector<std::thread> startThreads(unsigned Count, BodyFn Body) {
  std::vector<std::thread> Threads;
  Threads.reserve(Count);
  for (unsigned I = 0; I < Count; ++I)
    Threads.emplace_back(Body, I);
  return Threads;
}

// Both the ring and its 32-bit tickets wrap around, and the site table fills.
TEST(Concurrency, EveryRecordIsReadOnceOrCountedAsDropped) {
  constexpr uint64_t NumThreads = 4, PerThread = 5000;
  auto Ring = std::make_unique<abi::Ring>();
  auto Queue = std::make_unique<abi::Queue>();
  Queue->RingAddress = reinterpret_cast<uint64_t>(Ring.get());
  constexpr uint32_t First = -6000;
  Queue->Claimed.store(First);
  Ring->Consumed.store(First);
  for (uint32_t Ticket = First - abi::Ring::Capacity; Ticket != First; ++Ticket)
    Ring->Sequences[Ticket % abi::Ring::Capacity].store(Ticket + 1);
  RingReader Reader(*Ring);

  std::atomic<unsigned> Running = NumThreads;
  std::vector<std::thread> Threads =
      startThreads(NumThreads, [&](unsigned Thread) {
        for (uint64_t I = 1; I <= PerThread; ++I) {
          uint64_t PC = 4 * (Thread * PerThread + I);
          uint32_t Site = Queue->findSite(PC);
          Queue->push(Site, /*Proximity=*/1, [&](abi::Record &R) {
            R.Site = Site;
            R.What = {abi::Fault::Unknown, {}, ~PC, 1, {}, 0, 0, 0};
            R.Frames[0] = PC;
          });
          // Lets the reader keep up, mostly.
          if (Queue->Claimed.load() - Ring->Consumed.load() >
              abi::Ring::Capacity - 2)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        --Running;
      });

  std::set<uint64_t> Seen;
  for (bool IsLast = false; !IsLast;) {
    IsLast = !Running;
    for (const abi::Record &R : Reader.drain()) {
      EXPECT_EQ(R.What.Address, ~R.Frames[0]);
      EXPECT_TRUE(Seen.insert(R.Frames[0]).second);
    }
  }
  for (std::thread &Thread : Threads)
    Thread.join();
  EXPECT_EQ(Seen.size() + Queue->Dropped.load(), NumThreads * PerThread);
  EXPECT_LT(Ring->Consumed.load(), First);
}

TEST(Concurrency, NoChunkHasTwoOwners) {
  TestHeap Heap(1 << 20, 0);
  for (std::thread &Thread : startThreads(4, [&](unsigned Owner) {
         for (unsigned I = 0; I < 20000; ++I) {
           abi::Chunk *C = Heap.allocate(8 + I % 2 * 64);
           ASSERT_NE(C, nullptr);
           auto *Word = abi::objectAt<volatile unsigned>(C->object().Begin);
           *Word = Owner;
           EXPECT_EQ(Heap->find(C->object().Begin), C);
           EXPECT_EQ(unsigned(*Word), Owner);
           EXPECT_TRUE(Heap->free(*C, 2));
         }
       }))
    Thread.join();
}

} // namespace omptarget_asan
