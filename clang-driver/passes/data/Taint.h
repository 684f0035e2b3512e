//===- Taint.h - Follows uninitialized bytes through copies -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only instructions that move or convert bytes pass them on. Any arithmetic of
// the source's has a UseMarker before it, so its result counts as initialized.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_DATA_TAINT_H
#define OMPTARGET_ASAN_PASSES_DATA_TAINT_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

namespace omptarget_asan::data {

/// Whether a mask can stand for the bytes of a \p Ty.
bool canFollow(llvm::Type *Ty, const llvm::DataLayout &DL);
/// \p V as one integer.
llvm::Value *createBits(llvm::IRBuilderBase &B, llvm::Value *V);
/// The mask of \p Size bytes.
uint64_t fullMask(uint64_t Size);

/// The instructions and arguments of whose bytes \p V may be a copy, or a
/// conversion.
llvm::SmallSetVector<llvm::Value *, 4> findOrigins(llvm::Value *V);

/// What is known at run time of a value's uninitialized bytes.
struct Taint {
  /// Bit N stands for byte N.
  llvm::Value *Mask;
  /// Where the first was read, and the number of its source.
  llvm::Value *Address;
  llvm::Value *Source;
};

class TaintTracker {
public:
  /// \p Mask and \p Address must dominate all uses of \p V. Add all sources
  /// before asking anything.
  void addSource(llvm::Value &V, llvm::Value *Mask, llvm::Value *Address);

  /// The sources that \p V may stem from, each with its number.
  llvm::SmallVector<std::pair<llvm::Value *, unsigned>, 2>
  sourcesOf(llvm::Value *V) const;
  /// Emits the taint of \p V beside its definition.
  Taint taintOf(llvm::Value *V);

private:
  Taint propagate(llvm::Instruction &Copy);

  llvm::DenseMap<llvm::Value *, unsigned> Numbers;
  llvm::DenseMap<llvm::Value *, Taint> Known;
};

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_PASSES_DATA_TAINT_H
