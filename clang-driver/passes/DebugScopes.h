//===- DebugScopes.h - Scopes for code that has no source -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_DEBUGSCOPES_H
#define OMPTARGET_ASAN_PASSES_DEBUGSCOPES_H

#include "llvm/IR/DebugInfoMetadata.h"

namespace omptarget_asan {

/// Gives \p F a scope in the file of \p Model, without which code that is
/// inlined into it would lose its lines. Returns a place there that has no
/// line.
llvm::DILocation *createArtificialScope(llvm::Function &F,
                                        const llvm::DISubprogram &Model);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_DEBUGSCOPES_H
