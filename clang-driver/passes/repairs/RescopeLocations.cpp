//===- RescopeLocations.cpp - Mends LLVM 22's debug info ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// After a `target` directive that makes a task, Clang 22 may leave the task's
// scope on the code that follows. LLVM then drops all of the file's debug
// information, and reports would have no host lines and no types.
//
// Flang 22 gives a reduction's helpers the kernel's scope, though they have no
// debug information of their own. The link crashes once they are inlined.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses RescopeLocationsPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  DILocalScope *Scope = F.getSubprogram();
  if (!Scope) {
    stripDebugInfo(F);
    return PreservedAnalyses::all();
  }
  for (Instruction &I : instructions(F)) {
    const DILocation *Place = I.getDebugLoc();
    if (Place &&
        Place->getInlinedAtScope()->getSubprogram() == F.getSubprogram())
      Scope = Place->getInlinedAtScope();
    else if (Place)
      I.setDebugLoc(DILocation::get(F.getContext(), Place->getLine(),
                                    Place->getColumn(), Scope));
  }
  return PreservedAnalyses::all();
}

void RescopeLocationsPass::runFirst(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [IsFirst = true](StringRef, const Any &Unit) mutable {
        const auto *M = any_cast<const Module *>(&Unit);
        if (!M || !std::exchange(IsFirst, false))
          return;
        FunctionAnalysisManager Unused;
        for (Function &F : const_cast<Module &>(**M))
          RescopeLocationsPass().run(F, Unused);
      });
}
