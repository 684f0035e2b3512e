//===- RaceKinds.h - Which accesses conflict --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_RACEKINDS_H
#define OMPTARGET_ASAN_ABI_RACEKINDS_H

#include <stdint.h>

namespace omptarget_asan::abi::races {

enum AccessKind : uint32_t {
  Read = 0,
  Write = 1,
  AtomicRead = 2,
  AtomicWrite = 3,
  // A Write conflicts with any other, as an update does. These two do not.
  /// It may meet another of the same value.
  WriteValue = 4,
  /// Its value is unknown, and gets the benefit of the doubt.
  WriteAny = 5,
};
constexpr uint32_t NumKinds = 6, KindMask = 7;

/// One of the first four.
constexpr AccessKind basicKind(uint32_t Kind) {
  return Kind >= WriteValue ? Write : AccessKind(Kind);
}
constexpr bool writes(uint32_t Kind) { return basicKind(Kind) & Write; }
constexpr bool isAtomic(uint32_t Kind) { return basicKind(Kind) & AtomicRead; }

/// Whether two accesses to the same bytes race, unless they are ordered.
constexpr bool conflict(uint32_t A, uint32_t B, bool ValuesDiffer) {
  if (A >= WriteValue && B >= WriteValue)
    return A == WriteValue && B == WriteValue && ValuesDiffer;
  return (writes(A) || writes(B)) && !(isAtomic(A) && isAtomic(B));
}

} // namespace omptarget_asan::abi::races

#endif // OMPTARGET_ASAN_ABI_RACEKINDS_H
