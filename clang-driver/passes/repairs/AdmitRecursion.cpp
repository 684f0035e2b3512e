//===- AdmitRecursion.cpp - Keeps a kernel's stack large enough -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nested parallel regions call __kmpc_parallel_51 from within itself, yet every
// function of that cycle may be marked norecurse. LLVM 19's code generator then
// sizes the stack as if the cycle were cut, and the kernel overruns it.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses AdmitRecursionPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function *F : findRecursiveFunctions(M))
    F->removeFnAttr(Attribute::NoRecurse);
  return PreservedAnalyses::none();
}
