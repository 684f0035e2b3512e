//===- BoundsSource.h - What a pointer is compared with ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pointer's bounds depend on what it is derived from:
//
//   a variable         its size;
//   a kernel argument  its mapping, which the plugin passes at launch;
//   a choice of those  the same choice of their bounds;
//   anything else      a cache, which the check hook refills.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_BOUNDSSOURCE_H
#define OMPTARGET_ASAN_BOUNDS_BOUNDSSOURCE_H

#include "FixedBounds.h"
#include "llvm/IR/ValueHandle.h"

namespace omptarget_asan {

class BoundsCaches;

struct BoundsSource {
  /// Checks obscure where pointers come from, so ask before placing any.
  static BoundsSource find(llvm::Value *Pointer, llvm::Value *Size,
                           FixedBounds &Fixed, BoundsCaches &Caches);

  /// Emits whether \p Size bytes at \p Pointer lie outside the bounds, or those
  /// at any \p Distance from them.
  llvm::Value *createIsOutside(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                               llvm::Value *Size,
                               llvm::Value *Distance = nullptr) const;
  /// The same bounds for code that rarely runs, fetched there if they can be,
  /// so that they take up no registers elsewhere.
  BoundsSource fetchAgain(llvm::IRBuilderBase &B) const;
  /// Does nothing unless this is a cache.
  void remember(llvm::IRBuilderBase &B, Bounds Safe) const;

  /// Whether each lane may have an object of its own.
  bool isPerLane() const { return IsCache && !IsUniform; }

  /// For debug output.
  llvm::StringRef describe() const;

  /// If it is derived from one variable: that, and its offset from it.
  llvm::Value *Variable = nullptr;
  llvm::WeakTrackingVH Offset;
  /// Otherwise, the bounds themselves or the two slots of their cache.
  Bounds Values;
  bool IsCache = false;
  /// Whether the launch gives the cache its first bounds.
  bool IsField = false;
  /// Whether it is emptied wherever a block of the heap may be freed.
  bool IsForHeap = false;
  /// Whether all lanes share it, so that it can stay in scalar registers.
  bool IsUniform = false;
  /// The pointer whose hint a miss tries first, if any.
  llvm::WeakTrackingVH HintKey;
  /// Whether the first lane's is likely to be that of all.
  bool SharesHint = false;
  /// The slot of its MissStreak, if its loop loads the pointer in each
  /// iteration.
  llvm::Value *NumMisses = nullptr;
  /// A cache holds its End less this, the size that it is most asked about.
  uint64_t Bias = 0;
  /// As in abi::AccessInfo.
  uint32_t Argument = 0;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_BOUNDSSOURCE_H
