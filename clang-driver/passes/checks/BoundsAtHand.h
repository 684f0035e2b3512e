//===- BoundsAtHand.h - What a function knows of its pointers ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The bounds of a pointer depend on what it is derived from:
//   a variable         its size;
//   a kernel argument  its mapping, which the plugin passes at launch;
//   a choice of those  the same choice of their bounds;
//   anything else      a cache, which the check hook refills.
//
// A cache only ever holds bounds that are safe for any pointer. So which
// pointers share one, and what it holds at first, are guesses that can cost
// time but never a verdict.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_CHECKS_BOUNDSATHAND_H
#define OMPTARGET_ASAN_CHECKS_BOUNDSATHAND_H

#include "Fields.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ValueHandle.h"

namespace omptarget_asan {

/// Two 64-bit addresses.
struct Bounds {
  llvm::Value *Begin = nullptr;
  llvm::Value *End = nullptr;
};

/// Where the bounds of one pointer are found.
struct BoundsSource {
  /// If it is derived from one variable: that, and its offset from it.
  llvm::Value *Variable = nullptr;
  llvm::WeakTrackingVH Offset;
  /// Otherwise, the bounds themselves or the two slots of their cache.
  Bounds Values;
  bool IsCache = false;
  /// Whether the launch gives the cache its first bounds.
  bool IsField = false;
  /// A cache holds its End less this, the size that it is most asked about.
  uint64_t Bias = 0;
  /// As in abi::AccessInfo.
  uint32_t Argument = 0;
};

class BoundsAtHand {
public:
  explicit BoundsAtHand(llvm::Function &F)
      : F(F), Body(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()),
        Loaded(F) {}

  /// Checks obscure where pointers come from, so ask before placing any.
  BoundsSource sourceOf(llvm::Value *Pointer, llvm::Value *Size);
  BoundsSource createCache(uint64_t Bias = 0);
  /// Has the caches guess their first bounds. Call it after the last question.
  void fillCaches();

  /// Emits whether \p Size bytes at \p Pointer lie outside the bounds.
  static llvm::Value *createIsOutside(llvm::IRBuilderBase &B,
                                      const BoundsSource &Source,
                                      llvm::Value *Pointer, llvm::Value *Size);
  /// The same bounds for code that rarely runs, fetched there if they can be,
  /// so that they take up no registers elsewhere.
  static BoundsSource fetchAgain(llvm::IRBuilderBase &B, BoundsSource Source);

  /// Does nothing unless \p Source is a cache.
  static void remember(llvm::IRBuilderBase &B, const BoundsSource &Source,
                       Bounds Safe);

  /// Moves the caches into registers.
  void finish();

private:
  llvm::Value *shadowPointer();
  Bounds unknownBounds();
  bool hasFixedBounds(const llvm::Value *Pointer) const;
  Bounds fixedBoundsOf(llvm::Value *Pointer);
  Bounds boundsOfRoot(llvm::Value &Root);
  llvm::Value *offsetFromRoot(llvm::Value *Pointer, llvm::Value *Root);
  BoundsSource cacheForField(unsigned Number, uint64_t Bias);
  BoundsSource cacheFor(llvm::Value &Origin, uint64_t Bias);
  Bounds chooseAmong(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                     llvm::ArrayRef<llvm::Value *> Roots);
  void tryHint(llvm::Value &Pointer, llvm::Instruction &Place,
               const BoundsSource &Cache);

  llvm::Function &F;
  /// What the whole function needs is emitted before this.
  llvm::Instruction *Body;
  Fields Loaded;
  llvm::Value *Shadow = nullptr;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> Offsets;
  llvm::DenseMap<const llvm::Value *, Bounds> Fixed;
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

#endif // OMPTARGET_ASAN_CHECKS_BOUNDSATHAND_H
