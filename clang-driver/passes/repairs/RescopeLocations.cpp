//===- RescopeLocations.cpp - Mends Clang 22's debug info -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// After a `target` directive that makes a task, Clang 22 may leave the task's
// scope on the code that follows. LLVM then drops all of the file's debug
// information, and reports would have no host lines and no types.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses RescopeLocationsPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  DILocalScope *Scope = F.getSubprogram();
  if (!Scope)
    return PreservedAnalyses::all();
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
