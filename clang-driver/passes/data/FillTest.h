//===- FillTest.h - Compares a value with the fill --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_DATA_FILLTEST_H
#define OMPTARGET_ASAN_PASSES_DATA_FILLTEST_H

#include "Accesses.h"
#include "llvm/IR/IRBuilder.h"

namespace omptarget_asan::data {

/// The bytes of \p A that are compared as one: a word, or else each by itself.
uint32_t pieceSizeOf(const Access &A);

/// \p V as integers of \p PieceSize bytes, lowest first.
llvm::SmallVector<llvm::Value *, 4>
splitIntoPieces(llvm::IRBuilderBase &B, llvm::Value *V, uint32_t PieceSize);

/// Which pieces of a value are the fill.
struct FillTest {
  FillTest(llvm::IRBuilderBase &B, llvm::Value *V, uint32_t PieceSize);

  /// Emits the mask of their bytes.
  llvm::Value *createMask(llvm::IRBuilderBase &B) const;

  llvm::SmallVector<llvm::Value *, 4> Matches;
  uint32_t PieceSize;
};

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_PASSES_DATA_FILLTEST_H
