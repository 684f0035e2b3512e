//===- RingReader.h - The consumer of Queue.h's protocol --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_QUEUE_RINGREADER_H
#define OMPTARGET_ASAN_QUEUE_RINGREADER_H

#include "omptarget-asan/Queue.h"
#include "queue/ReadWindow.h"
#include <vector>

namespace omptarget_asan {

/// Whether a producer may have claimed a slot and not yet published it. Only
/// then can a record lie behind an empty slot, and all slots must be searched.
enum class Producers { MayBeActive, AreDone };

/// Trusts nothing in the ring, since a wild kernel may have written there.
class RingReader {
public:
  explicit RingReader(abi::Ring &R)
      : R(R), Window(abi::Ring::Capacity, R.Consumed.load()) {}

  /// The records published since the last call, oldest first.
  std::vector<abi::Record> drain(Producers Kernels = Producers::MayBeActive);

  const abi::Ring &ring() const { return R; }
  bool hasRead() const { return HasRead; }
  /// How many records made no sense.
  uint64_t numCorrupt() const { return NumCorrupt; }

private:
  abi::Ring &R;
  ReadWindow Window;
  bool HasRead = false;
  uint64_t NumCorrupt = 0;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_QUEUE_RINGREADER_H
