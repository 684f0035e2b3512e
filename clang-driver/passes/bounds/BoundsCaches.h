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
#include "CacheRegisters.h"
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
        Loaded(Loaded), Registers(F, AM) {}

  /// The cache of the pointers that are derived from \p Origin.
  BoundsSource cacheFor(llvm::Value &Origin, uint64_t Bias);
  /// Code is safe to call, but data is not, so calls have one of their own.
  BoundsSource cacheForCalls();
  /// Notes that \p Place will test \p Source, and drops a hint that it could
  /// not gain by.
  void planTest(BoundsSource &Source, llvm::Instruction &Place);
  /// Has the caches guess their first bounds. Call it after the last is made.
  void fill();
  /// Moves the caches into registers.
  void finish();

private:
  struct TestsOfCache {
    BoundsSource Cache;
    llvm::SmallVector<llvm::Instruction *> Places;
  };

  /// A pointer and 0; a load's address and 1; or its location and level.
  using Key = std::pair<const void *, unsigned>;

  BoundsSource createCache(uint64_t Bias = 0);
  Key keyOf(llvm::Value &Origin) const;
  BoundsSource cacheForField(unsigned Number, uint64_t Bias);
  Bounds chooseAmong(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                     llvm::ArrayRef<llvm::Value *> Roots);
  const llvm::Loop *findLoopOverRows(const BoundsSource &Source,
                                     llvm::Instruction &Place) const;
  void loadFieldBounds(unsigned Number, const BoundsSource &Cache);
  void followHeapBlock(llvm::CallInst &Allocation, const BoundsSource &Cache);

  llvm::Function &F;
  FixedBounds &Fixed;
  llvm::DominatorTree &Dominators;
  const llvm::LoopInfo &Loops;
  llvm::UniformityInfo &Uniformity;
  Fields &Loaded;
  CacheRegisters Registers;
  llvm::DenseMap<Key, BoundsSource> Caches;
  BoundsSource CodeCache;
  /// By the number of a field that pointers are loaded from.
  llvm::MapVector<unsigned, BoundsSource> FieldCaches;
  /// The cache of each pointer that others are derived from.
  llvm::MapVector<llvm::Value *, BoundsSource> Origins;
  /// The tests that try the hint of each pointer.
  llvm::DenseMap<llvm::Value *, llvm::SmallVector<llvm::Instruction *, 1>>
      Hinted;
  /// Those of each cache, by its first slot.
  llvm::MapVector<llvm::Value *, TestsOfCache> Tests;
  llvm::SmallVector<llvm::AllocaInst *> Slots;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_BOUNDSCACHES_H
