//===- Poison.h - Holes that the user makes ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program that poisons memory gives its allocations one byte for every eight,
// as host ASan does: the number of leading bytes of the eight that may be used.
// It is stored as 8 minus that number, so that zeroed memory means no poison.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_POISON_H
#define OMPTARGET_ASAN_ABI_POISON_H

#include "omptarget-asan/Memory.h"

namespace omptarget_asan::abi {

class PoisonMap {
public:
  static constexpr uint64_t Granule = 8;

  static uint64_t sizeFor(uint64_t ObjectSize) {
    return ObjectSize / Granule + 2;
  }

  /// \p Bytes holds sizeFor(Object.size()) bytes.
  PoisonMap(uint64_t Bytes, Range Object) : Bytes(Bytes), Object(Object) {}

  /// Whether any of \p Size bytes, which are not none, is poisoned.
  bool isPoisoned(uint64_t Address, uint64_t Size) const {
    return exceedsUsable(Address, Size,
                         [&](uint64_t At) { return usable(At); });
  }

  /// May poison less than \p R if it ends inside a granule that is in use.
  void poison(Range R) {
    for (uint64_t G = roundDown(R.Begin); G < R.End; G += Granule) {
      uint64_t Keep = R.Begin > G ? R.Begin - G : 0;
      bool CoversRest = G + usable(G) <= R.End || R.End == Object.End;
      if (CoversRest && Keep < usable(G))
        setUsable(G, Keep);
    }
  }

  /// May unpoison more than \p R if it begins inside a granule.
  void unpoison(Range R) {
    for (uint64_t G = roundDown(R.Begin); G < R.End; G += Granule) {
      uint64_t Want = R.End - G < Granule ? R.End - G : Granule;
      if (Want > usable(G))
        setUsable(G, Want);
    }
  }

  /// The offset of \p Address's byte.
  uint64_t offsetOf(uint64_t Address) const {
    return Address / Granule - Object.Begin / Granule;
  }

private:
  static uint64_t roundDown(uint64_t Address) { return Address & -Granule; }

  // Relaxed: the program's own synchronization orders poisoning and use.
  Atomic<uint8_t> &byteOf(uint64_t Address) const {
    return *objectAt<Atomic<uint8_t>>(Bytes + offsetOf(Address));
  }
  uint64_t usable(uint64_t Address) const {
    return Granule - byteOf(Address).load();
  }
  void setUsable(uint64_t Address, uint64_t Count) {
    byteOf(Address).store(Granule - Count);
  }

  uint64_t Bytes;
  Range Object;
};

} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_POISON_H
