//===- FaultQueue.cpp - One device's report queue -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FaultQueue.h"
#include "llvm/ADT/Hashing.h"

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

FaultQueue::Key FaultQueue::keyOf(const abi::Record &R) {
  if (R.Site != abi::Record::NoSite)
    return {R.Frames[0], R.Site};
  return {R.Frames[0],
          hash_combine(R.What.Kind, R.What.Variable, R.What.Origin,
                       hash_combine_range(R.Frames, find(R.Frames, 0)))};
}

/// A refused load reads zero. While one wave still publishes that fault,
/// another may go on, and publish what the zero has led to.
static bool mayBeConsequence(const abi::Record &R) {
  return R.What.Kind == abi::Fault::Trap ||
         ((R.What.Kind == abi::Fault::Unknown ||
           R.What.Kind == abi::Fault::HostPoison) &&
          isNearNull(R.What.Address));
}

std::vector<abi::Record> FaultQueue::take(Clock::duration Patience,
                                          Producers Kernels) {
  Clock::time_point Now = Clock::now();
  for (const abi::Record &R : Reader.drain(Kernels)) {
    if (Taken.count(keyOf(R)))
      continue;
    abi::Record &Best = Pending.insert({keyOf(R), {R, Now}}).first->second.Best;
    if (proximityOf(R.What) > proximityOf(Best.What))
      Best = R;
  }

  std::vector<abi::Record> Due;
  auto TakeDue = [&](bool Consequences, Clock::duration Age) {
    Pending.remove_if([&](const std::pair<Key, Waiting> &Site) {
      if (mayBeConsequence(Site.second.Best) != Consequences ||
          Now - Site.second.Since < Age)
        return false;
      Due.push_back(Site.second.Best);
      Taken.insert(Site.first);
      return true;
    });
  };
  TakeDue(false, Patience);
  // A little longer, since the cause may have come with the next poll.
  TakeDue(true, Patience + Patience / 8);
  return Due;
}

void FaultQueue::forget(const abi::Record &R) { Taken.erase(keyOf(R)); }

static uint64_t addressOfSite(uint64_t Queue, uint32_t Site) {
  return Queue + offsetof(abi::Queue, Sites) + Site * sizeof(abi::Site);
}

Error FaultQueue::rearm(Device &D, uint64_t Address, ArrayRef<uint32_t> Sites) {
  // The key stays, since a running kernel may have found it.
  static constexpr char Zero[sizeof(abi::Site::Proximity)] = {};
  SmallVector<Device::Patch> Patches;
  for (uint32_t Site : Sites)
    Patches.push_back(
        {addressOfSite(Address, Site) + offsetof(abi::Site, Proximity), Zero});
  return D.write(Patches);
}

uint64_t FaultQueue::countFaults(uint32_t Site) {
  if (Site == abi::Record::NoSite)
    return 1;
  uint64_t Count = addressOfSite(Address, Site) + offsetof(abi::Site, Count);
  return std::max<uint64_t>(D.tryReadObject<uint64_t>(Count).value_or(1), 1);
}

uint64_t FaultQueue::takeNumLost() {
  uint64_t Total = Reader.numCorrupt();
  // Only a ring that has held records can have been full.
  if (Reader.hasRead())
    Total += D.tryReadObject<uint32_t>(Address + offsetof(abi::Queue, Dropped))
                 .value_or(0);
  return Total > NumLost ? Total - std::exchange(NumLost, Total) : 0;
}
