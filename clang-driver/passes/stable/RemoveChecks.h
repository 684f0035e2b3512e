//===- RemoveChecks.h - Undoes LLVM's ASan pass -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_STABLE_REMOVECHECKS_H
#define OMPTARGET_ASAN_STABLE_REMOVECHECKS_H

#include "llvm/IR/PassManager.h"

namespace omptarget_asan {

/// If \p M was compiled with -fsanitize=address, removes its checks, its
/// redzones and its constructor. A runtime that checked itself would recurse.
void removeChecks(llvm::Module &M, llvm::FunctionAnalysisManager &FAM);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_STABLE_REMOVECHECKS_H
