//===- AffineRanges.h - The bytes that a loop will access -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An index that overflows is just the kind of bug that we look for, so nothing
// here trusts nsw or inbounds, as ScalarEvolution does.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_AFFINERANGES_H
#define OMPTARGET_ASAN_BOUNDS_AFFINERANGES_H

#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

namespace omptarget_asan {

struct Cluster;

/// A value that is First + I * Step in iteration I, in wrapping arithmetic.
struct AffineValue {
  llvm::Value *First;
  /// For a pointer, in bytes.
  llvm::Value *Step;
  /// True if that does not hold after all, because a narrower index wraps.
  llvm::Value *Wraps;
};

/// Emits, before a loop, what its values will be.
class AffineRanges {
public:
  /// \p LastIteration counts from 0, and is only a guess.
  AffineRanges(llvm::Loop &L, llvm::Value *LastIteration);

  /// Whether the loop may go on for longer than was suggested, if it ends when
  /// \p Condition is \p ExitValue. Null if that cannot be told.
  llvm::Value *mayRunLonger(llvm::Value *Condition, bool ExitValue);
  /// Whether the index of \p C may leave its window in some iteration; or null,
  /// likewise.
  llvm::Value *mayLeaveWindow(const Cluster &C);
  /// The same for its address and its bounds, which costs more.
  llvm::Value *mayLeaveBounds(const Cluster &C);

private:
  std::optional<AffineValue> of(llvm::Value *V);
  std::optional<AffineValue> ofPhi(llvm::PHINode &Phi);
  std::optional<AffineValue> ofArithmetic(llvm::BinaryOperator &I);
  std::optional<AffineValue> ofCast(llvm::CastInst &I);
  std::optional<AffineValue> ofElement(llvm::GetElementPtrInst &GEP);

  llvm::Value *lastValueOf(llvm::Value *Index);
  llvm::Value *distanceOf(const AffineValue &P);
  llvm::Value *lastOf(const AffineValue &P);
  llvm::Value *exceedsBits(llvm::Value *V, unsigned Bits, bool IsSigned);

  llvm::Loop &L;
  const llvm::DataLayout &DL;
  llvm::IRBuilder<llvm::InstSimplifyFolder> B;
  /// The number of the last iteration.
  llvm::Value *Count;
  llvm::DenseMap<llvm::Value *, std::optional<AffineValue>> Known;
  /// So that arguments with one index share a test.
  llvm::DenseMap<llvm::Value *, llvm::Value *> LastValues;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_AFFINERANGES_H
