//===- KeepHostFrames.cpp - Keep the callers of libomptarget --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang gives the calls for `target` and `target data` no location. Once such a
// call is inlined, nothing says which function made it, so a report would lack
// that frame, and the scope in which to look up the items' types. A tail call
// loses its frame too.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses KeepHostFramesPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  DILocalScope *Scope = F.getSubprogram();
  bool HasChanged = false;
  for (Instruction &I : instructions(F)) {
    if (const DILocation *Place = I.getDebugLoc())
      Scope = Place->getInlinedAtScope();
    auto *Call = dyn_cast<CallInst>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || !(Callee->getName().starts_with("__tgt_") ||
                     Callee->getName().starts_with("omp_target_")))
      continue;
    // Its line reaches the report another way, with the directive.
    if (Scope && !Call->getDebugLoc())
      Call->setDebugLoc(DILocation::get(F.getContext(), 0, 0, Scope));
    if (!Call->isMustTailCall())
      Call->setTailCallKind(CallInst::TCK_NoTail);
    HasChanged = true;
  }
  return HasChanged ? PreservedAnalyses::allInSet<CFGAnalyses>()
                    : PreservedAnalyses::all();
}
