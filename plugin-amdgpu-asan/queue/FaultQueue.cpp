//===- FaultQueue.cpp - One device's report queue -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FaultQueue.h"

using namespace llvm;
using namespace omptarget_asan;

Expected<std::unique_ptr<FaultQueue>> FaultQueue::create(Device &D) {
  Expected<uint64_t> RingAddress =
      D.allocate(sizeof(abi::Ring), MemoryKind::Shared);
  if (!RingAddress)
    return RingAddress.takeError();
  // A slot is written before it is read.
  auto *Ring = abi::objectAt<abi::Ring>(*RingAddress);
  for (auto &Sequence : Ring->Sequences)
    Sequence.store(0);
  Ring->Consumed.store(0);

  static_assert(offsetof(abi::Queue, RingAddress) == 0);
  Expected<uint64_t> Queue = D.allocateInitialized(
      sizeof(abi::Queue), sizeof(abi::Queue), *RingAddress);
  if (!Queue)
    return joinErrors(Queue.takeError(),
                      D.release(*RingAddress, MemoryKind::Shared));
  return std::make_unique<FaultQueue>(D, *Ring, *Queue);
}

std::vector<abi::Record> FaultQueue::take(Clock::duration Patience,
                                          Producers Kernels) {
  Clock::time_point Now = Clock::now();
  for (const abi::Record &R : Reader.drain(Kernels)) {
    if (Taken.count(R.Frames[0]))
      continue;
    abi::Record &Best =
        Pending.insert({R.Frames[0], {R, Now}}).first->second.Best;
    if (meritOf(R.What) > meritOf(Best.What))
      Best = R;
  }

  std::vector<abi::Record> Due;
  Pending.remove_if([&](const std::pair<uint64_t, Waiting> &Site) {
    if (Now - Site.second.Since < Patience)
      return false;
    Due.push_back(Site.second.Best);
    Taken.insert(Site.first);
    return true;
  });
  return Due;
}

uint64_t FaultQueue::countFaults(uint32_t Site) {
  if (Site == abi::Record::NoSite)
    return 1;
  uint64_t Count = Address + offsetof(abi::Queue, Sites) +
                   Site * sizeof(abi::Site) + offsetof(abi::Site, Count);
  return std::max<uint64_t>(D.tryReadObject<uint64_t>(Count).value_or(1), 1);
}

uint64_t FaultQueue::takeNumLost() {
  uint64_t Total = Reader.numCorrupt();
  // Only a ring that has held records can have been full.
  if (!Taken.empty())
    Total += D.tryReadObject<uint32_t>(Address + offsetof(abi::Queue, Dropped))
                 .value_or(0);
  return Total > NumLost ? Total - std::exchange(NumLost, Total) : 0;
}
