//===- CacheRegisters.h - Keep caches out of vector registers ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_CACHEREGISTERS_H
#define OMPTARGET_ASAN_BOUNDS_CACHEREGISTERS_H

#include "BoundsSource.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"

namespace omptarget_asan {

/// A cache takes four registers for as long as it holds anything.
class CacheRegisters {
public:
  CacheRegisters(llvm::Function &F, llvm::FunctionAnalysisManager &AM);

  /// Whether what \p Block puts into \p Cache is kept after it. A field's first
  /// bounds are nearly always right, so little is lost by going back to them.
  bool outlasts(const BoundsSource &Cache, const llvm::BasicBlock &Block) const;
  /// Spares what it can of those of \p Cache, which is tested at \p Places.
  void spare(const BoundsSource &Cache,
             llvm::ArrayRef<llvm::Instruction *> Places);

private:
  bool isForgottenAfter(const BoundsSource &Cache, const llvm::Loop &L);
  void keepScalar(const BoundsSource &Cache,
                  llvm::ArrayRef<llvm::Instruction *> Places);
  void saveAroundCalls(const BoundsSource &Cache,
                       llvm::ArrayRef<llvm::Instruction *> Places);

  llvm::Function &F;
  const llvm::DominatorTree &Dominators;
  const llvm::LoopInfo &Loops;
  llvm::UniformityInfo &Uniformity;
  llvm::SmallVector<llvm::Instruction *> RecursiveCalls;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_CACHEREGISTERS_H
