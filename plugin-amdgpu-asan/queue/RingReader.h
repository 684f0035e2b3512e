//===- RingReader.h - The consumer of Queue.h's protocol --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_QUEUE_RINGREADER_H
#define OMPTARGET_ASAN_QUEUE_RINGREADER_H

#include "omptarget-asan/Queue.h"
#include <bitset>
#include <vector>

namespace omptarget_asan {

/// Trusts nothing in the ring, since a wild kernel may have written there.
class RingReader {
public:
  explicit RingReader(abi::Ring &R) : R(R), Consumed(R.Consumed.load()) {}

  /// The records published since the last call, oldest first.
  std::vector<abi::Record> drain();

  /// How many records made no sense.
  uint64_t numCorrupt() const { return NumCorrupt; }

private:
  abi::Ring &R;
  uint32_t Consumed;
  /// The slots that were read ahead of one that is not yet published.
  std::bitset<abi::Ring::Capacity> ReadAhead;
  uint64_t NumCorrupt = 0;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_QUEUE_RINGREADER_H
