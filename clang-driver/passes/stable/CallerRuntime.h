//===- CallerRuntime.h - Links in a caller's hooks --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_STABLE_CALLERRUNTIME_H
#define OMPTARGET_ASAN_STABLE_CALLERRUNTIME_H

#include "llvm/IR/PassManager.h"

namespace omptarget_asan {

/// Links all of the bitcode at \p Path into \p M, and emits an error if \p M
/// calls a hook that it lacks.
void linkCallerRuntime(llvm::Module &M, llvm::StringRef Path,
                       llvm::ModuleAnalysisManager &AM);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_STABLE_CALLERRUNTIME_H
