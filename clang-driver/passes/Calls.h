//===- Calls.h - Who calls whom ---------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_CALLS_H
#define OMPTARGET_ASAN_PASSES_CALLS_H

#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/Instructions.h"

namespace omptarget_asan {

/// None if \p Callee is null.
llvm::SmallVector<llvm::CallInst *> directCallsOf(llvm::Function *Callee);

/// Replaces \p F with one that has a last parameter of type \p Ty. Its calls do
/// not yet pass that.
llvm::Function &appendParameter(llvm::Function &F, llvm::Type *Ty);
/// Replaces \p Call with one that passes \p Last too, and is no tail call.
llvm::CallInst &appendArgument(llvm::CallInst &Call, llvm::Value *Last);

bool hasIndirectCall(const llvm::Module &M);

/// The functions that lie on a cycle of direct calls.
llvm::SmallVector<llvm::Function *> findRecursiveFunctions(llvm::Module &M);

/// \p Root and all that it may call. An indirect call may reach any function
/// whose address is taken.
llvm::SmallPtrSet<const llvm::Function *, 16>
findReachableFunctions(const llvm::CallGraph &Graph,
                       const llvm::Function &Root);

/// Calls \p Visit once with each object that \p Pointer may be based on. Where
/// that returns true, which it may for a parameter, the search goes on with
/// what the direct calls in \p Callers pass for it.
void visitRoots(const llvm::Value &Pointer,
                const llvm::SmallPtrSetImpl<const llvm::Function *> &Callers,
                llvm::function_ref<bool(const llvm::Value &)> Visit);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_CALLS_H
