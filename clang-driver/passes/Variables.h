//===- Variables.h - The extent of stack and global variables ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_VARIABLES_H
#define OMPTARGET_ASAN_PASSES_VARIABLES_H

#include "llvm/IR/Function.h"
#include <optional>

namespace omptarget_asan {

/// The size of a stack or global variable, if it is fixed.
std::optional<uint64_t> sizeOfVariable(const llvm::Value &Object);

/// Whether \p Object is a variable of fixed size that cannot be poisoned.
bool isAlwaysUsable(const llvm::Value &Object);

/// Whether an access to \p Object is good if only it lies within its size. In a
/// module that poisons memory, that does not hold for a global variable.
bool isBoundedBySize(const llvm::Value &Object);

/// Whether some pointer into \p Object may reach the check hook, once the
/// checks are placed. That is not LLVM's capture: a nocapture callee checks its
/// accesses too, and a comparison reaches no hook.
bool escapes(const llvm::Value &Object);

/// LLVM must keep sight of such a pointer, or its array stays in memory.
bool pointsToStack(const llvm::Value &V);

/// Moves static allocas to the top of \p F. Checks split the entry block, and
/// one left outside it would be dynamic.
void gatherAllocas(llvm::Function &F);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_VARIABLES_H
