//===- IndexSum.h - An index as a sum of terms ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A buggy index does overflow, so nothing here believes nsw or nuw.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_INDEXSUM_H
#define OMPTARGET_ASAN_BOUNDS_INDEXSUM_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/MapVector.h"

namespace llvm {
class DataLayout;
class Instruction;
class Value;
} // namespace llvm

namespace omptarget_asan {

/// Constant + the sum of each term times its factor, in wrapping arithmetic of
/// Constant's width. A narrower term counts as signed, as in a getelementptr.
struct IndexSum {
  explicit IndexSum(llvm::APInt Constant) : Constant(std::move(Constant)) {}

  /// Adds \p V times \p Factor, taken apart as far as is cheap.
  void add(llvm::Value *V, const llvm::APInt &Factor, unsigned Depth = 0);

  llvm::APInt Constant;
  llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4> Terms;
};

/// Whether \p I is a step towards an address that is cheap to take twice.
bool isIndexArithmetic(const llvm::Instruction &I);

/// Whether \p Index is the sign extension of its low 32 bits.
bool fitsInt32(const llvm::Value *Index, const llvm::DataLayout &DL);
/// Whether it is their zero extension.
bool fitsUInt32(const llvm::Value *Index, const llvm::DataLayout &DL);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_INDEXSUM_H
