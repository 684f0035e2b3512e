//===- Accesses.h - Finds what must be checked ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_ACCESSES_H
#define OMPTARGET_ASAN_PASSES_ACCESSES_H

#include "omptarget-asan/Queue.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"

namespace omptarget_asan {

/// A read, a write or an indirect call. A memcpy is two.
struct Access {
  llvm::Use *Pointer;
  abi::AccessInfo::Type Type;
  /// In bytes.
  llvm::Value *Size;
  /// The size of a scalar, or of a vector's element; else 0.
  uint32_t ElementSize;
  llvm::Align Alignment;

  llvm::Instruction &instruction() const {
    return *llvm::cast<llvm::Instruction>(Pointer->getUser());
  }
  std::optional<uint64_t> fixedSize() const;
  /// Where the source has it, even if the optimizer has moved it.
  llvm::DebugLoc location() const;
};

/// Whether the accesses of \p F are to be checked.
bool hasChecks(const llvm::Function &F);
/// Whether its checks may also be removed, merged and hoisted.
bool optimizesChecksOf(const llvm::Function &F);

/// The one object that \p Pointer is derived from; null if there are more.
llvm::Value *findRoot(llvm::Value *Pointer);

/// The accesses of \p F that are not plainly in bounds, in program order.
llvm::SmallVector<Access> findAccesses(llvm::Function &F);

bool hasIndirectCall(const llvm::Module &M);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_ACCESSES_H
