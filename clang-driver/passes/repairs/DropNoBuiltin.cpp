//===- DropNoBuiltin.cpp - Lets LLVM trust its own functions --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's ASan pass marks as nobuiltin every function that reaches memory only
// through its arguments. This target has no builtins for that to turn off, but
// LLVM takes the body of such a function for unknown:
//
// - openmp-opt expects a nested parallel region in it, and keeps all of the
//   runtime's state. That can double a kernel, and triple its registers.
// - The code generator lets an internal function save no registers, and tells
//   its callers which it overwrites. Of this one it tells nothing, and they
//   trust the calling convention.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses DropNoBuiltinPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    if (F.hasLocalLinkage())
      F.removeFnAttr(Attribute::NoBuiltin);
  return PreservedAnalyses::all();
}
