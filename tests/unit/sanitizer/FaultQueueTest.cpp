//===- FaultQueueTest.cpp - Folding, drops and corruption -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "queue/FaultQueue.h"
#include "FakeDevice.h"
#include "report/Reporter.h"
#include "gtest/gtest.h"

using namespace llvm;

namespace omptarget_asan {
using namespace std::chrono_literals;

namespace {
struct FaultQueueTest : testing::Test {
  void push(uint64_t PC, const abi::Finding &F) {
    uint32_t Site = OnDevice.findSite(PC);
    OnDevice.push(Site, proximityOf(F), [&](abi::Record &R) {
      R.Site = Site;
      R.What = F;
      R.Frames[0] = PC;
    });
  }
  /// An access \p Distance bytes after its object.
  void fault(uint64_t PC, uint64_t Distance = 0) {
    push(PC,
         {abi::Fault::Overflow, {}, 2000 + Distance, 4, {1000, 2000}, 0, 0, 0});
  }

  FakeDevice D;
  std::unique_ptr<FaultQueue> Queue = cantFail(FaultQueue::create(D));
  abi::Queue &OnDevice = *abi::objectAt<abi::Queue>(Queue->address());
  abi::Ring &Ring = *abi::objectAt<abi::Ring>(OnDevice.RingAddress);
};
} // namespace

TEST_F(FaultQueueTest, KeepsTheNearestAccessOfASite) {
  for (uint64_t Distance = 100000; Distance--;)
    fault(4, Distance);
  EXPECT_TRUE(Queue->take(1h).empty());
  std::vector<abi::Record> Records = Queue->take(0s);
  ASSERT_EQ(Records.size(), 1U);
  EXPECT_EQ(Records[0].What.Address, 2000U);
  EXPECT_EQ(Queue->countFaults(Records[0].Site), 100000U);
  EXPECT_LT(OnDevice.Claimed.load(), 20U);
}

TEST_F(FaultQueueTest, PutsARefusedLoadBeforeTheUseOfItsZero) {
  push(8, {abi::Fault::Unknown, {}, 16, 4, {}, 0, 0, 0});
  fault(4);
  std::vector<abi::Record> Records = Queue->take(0s);
  ASSERT_EQ(Records.size(), 2U);
  EXPECT_EQ(Records[0].What.Kind, abi::Fault::Overflow);
}

TEST_F(FaultQueueTest, CountsAndSaysWhatAFullRingDrops) {
  for (uint64_t Site = 1; Site <= abi::Ring::Capacity + 904; ++Site)
    fault(4 * Site);
  EXPECT_EQ(Queue->take(0s).size(), abi::Ring::Capacity);
  uint64_t NumLost = Queue->takeNumLost();
  EXPECT_EQ(NumLost, 904U);
  EXPECT_EQ(Queue->takeNumLost(), 0U);
  fault(1 << 20);
  EXPECT_EQ(Queue->take(0s).size(), 1U);

  Options Opts;
  Reporter Reports(Opts);
  EXPECT_EXIT((Reports.lost(NumLost, 0), Reports.atExit({})),
              testing::ExitedWithCode(1),
              "WARNING: AddressSanitizer: 904 reports were dropped");
}

TEST_F(FaultQueueTest, ReadsPastAProducerThatDied) {
  OnDevice.Claimed.fetchAdd(1);
  fault(4);
  EXPECT_EQ(Queue->take(0s).size(), 1U);
  EXPECT_TRUE(Queue->take(0s).empty());
  EXPECT_EQ(Ring.Consumed.load(), 0U);
}

TEST_F(FaultQueueTest, StopsAtTheFirstEmptySlotOnceKernelsAreDone) {
  fault(4);
  fault(8);
  OnDevice.Claimed.fetchAdd(1);
  fault(12);
  EXPECT_EQ(Queue->take(0s, Producers::AreDone).size(), 2U);
  EXPECT_EQ(Queue->take(0s, Producers::MayBeActive).size(), 1U);

  // The late record is found, and so is one behind that which was read ahead.
  Ring.Slots[2] = Ring.Slots[0];
  Ring.Slots[2].Frames[0] = 16;
  Ring.Sequences[2].store(3);
  fault(20);
  EXPECT_EQ(Queue->take(0s, Producers::AreDone).size(), 2U);
  EXPECT_EQ(Ring.Consumed.load(), 5U);
}

TEST_F(FaultQueueTest, ARearmedSiteSendsItsNextFault) {
  fault(4);
  fault(8);
  abi::Record First = Queue->take(0s).front();
  fault(4);
  EXPECT_TRUE(Queue->take(0s).empty());

  Queue->forget(First);
  cantFail(FaultQueue::rearm(D, Queue->address(), First.Site));
  fault(4, 100);
  fault(8);
  std::vector<abi::Record> Records = Queue->take(0s);
  ASSERT_EQ(Records.size(), 1U);
  EXPECT_EQ(Records[0].What.Address, 2100U);
}

TEST_F(FaultQueueTest, CountsACorruptRecordAsLost) {
  fault(4);
  Ring.Slots[0].Site = abi::Queue::NumSites;
  EXPECT_TRUE(Queue->take(0s).empty());
  EXPECT_EQ(Queue->takeNumLost(), 1U);
}

} // namespace omptarget_asan
