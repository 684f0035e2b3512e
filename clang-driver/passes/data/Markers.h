//===- Markers.h - How IR holds uses and unwritten values -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Users keep object files, so every later release must go on reading these.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_DATA_MARKERS_H
#define OMPTARGET_ASAN_PASSES_DATA_MARKERS_H

#include "llvm/IR/IRBuilder.h"

namespace omptarget_asan::data {

void markModule(llvm::Module &M);
void markFunction(llvm::Function &F, bool IsOptimized);
/// Whether \p F has data checks, and its file was compiled without
/// optimization. Clang does not give all of those functions optnone.
bool isUnoptimized(const llvm::Function &F);

/// Says that the source uses a value here. It is an annotation intrinsic, which
/// LLVM neither speculates nor counts as a cost.
struct UseMarker {
  /// Does nothing for a type that cannot be followed.
  static std::optional<UseMarker> create(llvm::IRBuilderBase &B,
                                         llvm::Value *V);
  static std::optional<UseMarker> match(llvm::Instruction &I);
  static llvm::SmallVector<UseMarker, 0> findAll(llvm::Function &F);

  /// The value, before any conversions.
  llvm::Value *value() const;
  void erase() const;

  llvm::CallInst *Call;
};

/// Whether the value of \p Load is sure to be used.
bool isSureToBeUsed(const llvm::Instruction &Load);
void setSureToBeUsed(llvm::Instruction &Load);

/// The value of a variable that nobody has written. The optimizer would exploit
/// undef, and fold the fill.
struct Unwritten {
  /// \p Variable is the address of an abi::Variable, or 0 for the heap.
  static llvm::Value *create(llvm::IRBuilderBase &B, llvm::Type *Ty,
                             llvm::Value *Variable);
  static std::optional<Unwritten> match(llvm::Value *V);
  /// Undoes the arithmetic by which SROA widens the byte of a memset.
  static void widenSplats(llvm::Function &F);
  /// Replaces every one with the fill.
  static void lowerAll(llvm::Module &M);

  llvm::Value *variable() const { return Call->getArgOperand(0); }

  llvm::CallInst *Call;
};

/// \p Ty with the fill in every byte.
llvm::Constant *getFill(llvm::Type *Ty, const llvm::DataLayout &DL);

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_PASSES_DATA_MARKERS_H
