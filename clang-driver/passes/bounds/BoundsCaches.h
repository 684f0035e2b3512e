//===- BoundsCaches.h - Bounds that the check hook refills ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A cache only ever holds bounds that are safe for any pointer. So which
// pointers share one, and what it holds at first, are guesses that can cost
// time but never a verdict.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_BOUNDSCACHES_H
#define OMPTARGET_ASAN_BOUNDS_BOUNDSCACHES_H

#include "BoundsSource.h"
#include "Fields.h"
#include "llvm/ADT/MapVector.h"

namespace omptarget_asan {

class BoundsCaches {
public:
  explicit BoundsCaches(FixedBounds &Fixed)
      : F(Fixed.function()), Fixed(Fixed), Loaded(F) {}

  /// The cache of the pointers that are derived from \p Origin.
  BoundsSource cacheFor(llvm::Value &Origin, uint64_t Bias);
  /// A cache that no other pointer shares.
  BoundsSource createCache(uint64_t Bias = 0);
  /// Has the caches guess their first bounds. Call it after the last is made.
  void fill();
  /// Moves the caches into registers.
  void finish();

private:
  BoundsSource cacheForField(unsigned Number, uint64_t Bias);
  Bounds chooseAmong(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                     llvm::ArrayRef<llvm::Value *> Roots);
  void tryHint(llvm::Value &Pointer, llvm::Instruction &Place,
               const BoundsSource &Cache);

  llvm::Function &F;
  FixedBounds &Fixed;
  Fields Loaded;
  /// By a pointer, or by the place that pointers are loaded from.
  llvm::DenseMap<llvm::PointerIntPair<llvm::Value *, 1, bool>, BoundsSource>
      Caches;
  /// By the number of a field that pointers are loaded from.
  llvm::DenseMap<unsigned, BoundsSource> FieldCaches;
  /// The cache of each pointer that others are derived from.
  llvm::MapVector<llvm::Value *, BoundsSource> Origins;
  llvm::SmallVector<llvm::AllocaInst *> Slots;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_BOUNDSCACHES_H
