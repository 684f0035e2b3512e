//===- ExposeClobbers.cpp - Callers must know of them ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The code generator lets an internal function save no registers, and tells its
// callers which it overwrites. But it tells nothing of one that is nobuiltin,
// and they then trust the calling convention. LLVM's ASan pass gives that
// attribute to every function that reaches memory only through its arguments.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses ExposeClobbersPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : M)
    if (F.hasLocalLinkage())
      F.removeFnAttr(Attribute::NoBuiltin);
  return PreservedAnalyses::all();
}
