//===- HoistAllocas.cpp - Gives Flang's variables fixed places ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flang leaves many allocas of a fixed size outside the entry block. Unless the
// optimizer happens to merge their blocks, they make the stack dynamic.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses HoistAllocasPass::run(Function &F,
                                        FunctionAnalysisManager &AM) {
  bool HasChanged = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Alloca = dyn_cast<AllocaInst>(&I);
    if (!Alloca || Alloca->getParent()->isEntryBlock() ||
        !isa<Constant>(Alloca->getArraySize()) ||
        AM.getResult<CycleAnalysis>(F).getCycle(Alloca->getParent()))
      continue;
    Alloca->moveBefore(F.front(), F.front().begin());
    HasChanged = true;
  }
  return HasChanged ? PreservedAnalyses::allInSet<CFGAnalyses>()
                    : PreservedAnalyses::all();
}
