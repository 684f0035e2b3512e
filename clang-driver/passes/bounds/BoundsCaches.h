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
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Dominators.h"

namespace omptarget_asan {

class BoundsCaches {
public:
  /// The analyses must hold until fill() is called.
  BoundsCaches(FixedBounds &Fixed, Fields &Loaded,
               llvm::FunctionAnalysisManager &AM)
      : F(Fixed.function()), Fixed(Fixed),
        Dominators(AM.getResult<llvm::DominatorTreeAnalysis>(F)),
        Loops(AM.getResult<llvm::LoopAnalysis>(F)),
        Uniformity(AM.getResult<llvm::UniformityInfoAnalysis>(F)),
        Loaded(Loaded) {}

  /// The cache of the pointers that are derived from \p Origin.
  BoundsSource cacheFor(llvm::Value &Origin, uint64_t Bias);
  /// A cache that no other pointer shares.
  BoundsSource createCache(uint64_t Bias = 0);
  /// Notes that \p Place will test \p Source, and drops a hint that it could
  /// not gain by.
  void planTest(BoundsSource &Source, llvm::Instruction &Place);
  /// Has the caches guess their first bounds. Call it after the last is made.
  void fill();
  /// Fills \p Cache with the shadow's hint for its key.
  void takeHint(llvm::IRBuilderBase &B, const BoundsSource &Cache);
  /// Moves the caches into registers.
  void finish();

private:
  struct TestsOfCache {
    BoundsSource Cache;
    llvm::SmallVector<llvm::Instruction *> Places;
  };

  BoundsSource cacheForField(unsigned Number, uint64_t Bias);
  Bounds chooseAmong(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                     llvm::ArrayRef<llvm::Value *> Roots);
  /// Whether what \p Block puts into \p Cache is kept after it. A field's first
  /// bounds are nearly always right, so little is lost by going back to them.
  bool outlasts(const BoundsSource &Cache, const llvm::BasicBlock &Block) const;
  bool isForgottenAfter(const BoundsSource &Cache, const llvm::Loop &L);
  void keepScalar(const BoundsSource &Cache,
                  llvm::ArrayRef<llvm::Instruction *> Places);
  void loadFieldBounds(unsigned Number, const BoundsSource &Cache);
  void followHeapBlock(llvm::CallInst &Allocation, const BoundsSource &Cache);

  llvm::Function &F;
  FixedBounds &Fixed;
  llvm::DominatorTree &Dominators;
  const llvm::LoopInfo &Loops;
  llvm::UniformityInfo &Uniformity;
  Fields &Loaded;
  /// By a pointer, or by the place that pointers are loaded from.
  llvm::DenseMap<llvm::PointerIntPair<llvm::Value *, 1, bool>, BoundsSource>
      Caches;
  /// By the number of a field that pointers are loaded from.
  llvm::MapVector<unsigned, BoundsSource> FieldCaches;
  /// The cache of each pointer that others are derived from.
  llvm::MapVector<llvm::Value *, BoundsSource> Origins;
  /// The tests that try the hint of each pointer.
  llvm::DenseMap<llvm::Value *, llvm::SmallVector<llvm::Instruction *, 1>>
      Hinted;
  /// Those of each cache that all lanes share, by its first slot.
  llvm::MapVector<llvm::Value *, TestsOfCache> Tests;
  llvm::SmallVector<llvm::AllocaInst *> Slots;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_BOUNDSCACHES_H
