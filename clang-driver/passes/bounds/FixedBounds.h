//===- FixedBounds.h - Bounds that hold for a whole call --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_FIXEDBOUNDS_H
#define OMPTARGET_ASAN_BOUNDS_FIXEDBOUNDS_H

#include "llvm/IR/IRBuilder.h"

namespace omptarget_asan {

/// Two 64-bit addresses.
struct Bounds {
  /// Loads the abi::Range at \p Offset in the implicit arguments.
  static Bounds load(llvm::IRBuilderBase &B, uint64_t Offset);
  /// Loads the safe bounds of a kernel's argument.
  static Bounds loadOfArgument(llvm::IRBuilderBase &B, unsigned Number);

  llvm::Value *Begin = nullptr;
  llvm::Value *End = nullptr;
};

/// Emits the bounds of variables, of kernel arguments, and of choices of those.
class FixedBounds {
public:
  explicit FixedBounds(llvm::Function &F)
      : F(F), Body(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {}

  llvm::Function &function() const { return F; }
  /// What the whole function needs is emitted before this.
  llvm::Instruction *body() const { return Body; }

  /// Whether every object that \p Pointer may come from has such bounds.
  bool covers(const llvm::Value *Pointer) const;
  Bounds of(llvm::Value *Pointer);
  Bounds unknown();
  llvm::Value *offsetFromRoot(llvm::Value *Pointer, llvm::Value *Root);
  llvm::Value *shadowPointer();

private:
  Bounds ofRoot(llvm::Value &Root);

  llvm::Function &F;
  llvm::Instruction *Body;
  llvm::Value *Shadow = nullptr;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> Offsets;
  llvm::DenseMap<const llvm::Value *, Bounds> Known;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_FIXEDBOUNDS_H
