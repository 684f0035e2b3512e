//===- UnpinVariables.cpp - Let variables leave memory --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Labels.h"
#include "Passes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses UnpinVariablesPass::run(Module &M, ModuleAnalysisManager &) {
  Function *Pin = M.getFunction(PinName);
  if (!Pin)
    return PreservedAnalyses::all();
  for (User *U : make_early_inc_range(Pin->users())) {
    auto *Call = cast<CallInst>(U);
    Value *Object = getUnderlyingObject(Call->getArgOperand(0));
    if (hasLabel(*Call) && isa<Instruction, GlobalVariable>(Object))
      setLabel(*Object, describeVariable(*Call));
    Call->eraseFromParent();
  }
  Pin->eraseFromParent();
  return PreservedAnalyses::none();
}
