//===- Hints.h - Refill a cache without the hook ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// See Shadow.h for the table of hints.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_HINTS_H
#define OMPTARGET_ASAN_BOUNDS_HINTS_H

#include "BoundsSource.h"

namespace omptarget_asan {

/// Whether lanes are likely to have different values of \p Pointer, even if
/// they cannot be proved to have one.
bool isLikelyPerLane(llvm::Value &Pointer);

/// Fills \p Cache with the shadow's hint for its key.
void takeHint(llvm::IRBuilderBase &B, const BoundsSource &Cache,
              FixedBounds &Fixed);

/// Rows that are objects of their own each fail the bounds of the row before.
/// So after two such misses a loop takes each hint before it tests anything,
/// until one fails, as those of rows within one object do.
class MissStreak {
public:
  /// These do nothing unless \p Cache has a slot for a streak.
  explicit MissStreak(const BoundsSource &Cache) : Cache(Cache) {}

  void takeHintIfLong(llvm::IRBuilderBase &B, FixedBounds &Fixed) const;
  void extend(llvm::IRBuilderBase &B) const;
  void end(llvm::IRBuilderBase &B) const;

private:
  const BoundsSource &Cache;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_HINTS_H
