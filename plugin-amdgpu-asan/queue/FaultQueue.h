//===- FaultQueue.h - One device's report queue -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_QUEUE_FAULTQUEUE_H
#define OMPTARGET_ASAN_QUEUE_FAULTQUEUE_H

#include "Device.h"
#include "queue/RingReader.h"
#include "llvm/ADT/MapVector.h"
#include <chrono>
#include <map>
#include <set>

namespace omptarget_asan {

/// Folds the records of each site into the one that is nearest its object.
class FaultQueue {
public:
  using Clock = std::chrono::steady_clock;

  static llvm::Expected<std::unique_ptr<FaultQueue>> create(Device &D);

  FaultQueue(Device &D, abi::Ring &Ring, uint64_t Address)
      : D(D), Reader(Ring), Address(Address) {}

  /// The device address of its abi::Queue.
  uint64_t address() const { return Address; }

  const abi::Ring &ring() const { return Reader.ring(); }
  /// Whether take() has held records back.
  bool holdsRecords() const { return !Pending.empty(); }

  /// One record for each new site that has waited for a better one for at
  /// least \p Patience, in the order in which the sites first faulted.
  std::vector<abi::Record> take(Clock::duration Patience,
                                Producers Kernels = Producers::MayBeActive);

  /// Lets take() give a record of \p Taken's site again.
  void forget(const abi::Record &Taken);
  /// Lets the \p Sites of the queue at \p Address send a record again.
  static llvm::Error rearm(Device &D, uint64_t Address,
                           llvm::ArrayRef<uint32_t> Sites);

  /// How many bad accesses a Record::Site has seen, or 1 if that is unknown.
  uint64_t countFaults(uint32_t Site);
  /// How many records have been lost since the last call.
  uint64_t takeNumLost();

private:
  using Key = std::pair<uint64_t, uint64_t>;
  static Key keyOf(const abi::Record &R);

  struct Waiting {
    abi::Record Best;
    Clock::time_point Since;
  };

  Device &D;
  RingReader Reader;
  uint64_t Address;
  llvm::MapVector<Key, Waiting, std::map<Key, unsigned>> Pending;
  std::set<Key> Taken;
  uint64_t NumLost = 0;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_QUEUE_FAULTQUEUE_H
