//===- Arm.h - One side of a branch -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_ARM_H
#define OMPTARGET_ASAN_BOUNDS_ARM_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"

namespace omptarget_asan {

/// A phi uses its value at the end of the block that the value comes from.
llvm::Instruction *placeOf(const llvm::Use &U);

/// The code that only one side of a branch leads to.
struct Arm {
  Arm(llvm::BasicBlock &Guard, llvm::BasicBlock *Entry,
      const llvm::DominatorTree &DT);

  bool holds(const llvm::Use &U) const {
    return Blocks.contains(placeOf(U)->getParent());
  }

  /// Whether it is one of two versions that join, and not merely a detour.
  bool isVersion() const {
    return Exits.size() == 1 &&
           !llvm::is_contained(llvm::successors(Guard), Exits[0]);
  }

  llvm::BasicBlock *Guard;
  llvm::BasicBlock *Entry;
  llvm::SetVector<llvm::BasicBlock *> Blocks;
  llvm::SetVector<llvm::BasicBlock *> Exits;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_ARM_H
