//===- DynamicFrames.h - Redzones for automatic arrays ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_LAYOUT_DYNAMICFRAMES_H
#define OMPTARGET_ASAN_PASSES_LAYOUT_DYNAMICFRAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/IRBuilder.h"

namespace omptarget_asan {

/// Fills in the abi::Frame at \p Place, and returns its address as a number.
llvm::Value *createFrameRecord(llvm::IRBuilderBase &B, llvm::Value *Place,
                               llvm::Value *Parent, llvm::Value *ReturnAddress,
                               llvm::Value *Layout);

/// Gives each alloca of a run-time size in \p F redzones and a Frame, which
/// follows \p Outermost in the chain while it lives. \p Users are where the
/// chain is passed on. Each holds \p Outermost, and is given the innermost
/// Frame.
void chainDynamicAllocas(llvm::Function &F, llvm::Value *Outermost,
                         llvm::ArrayRef<llvm::Use *> Users);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_LAYOUT_DYNAMICFRAMES_H
