//===- WidenArgumentMemory.cpp - Avoids a miscompile of LLVM 19 -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// If every call passes a function the same team-shared variable, openmp-opt
// puts that variable in the parameter's place. The function still claims to
// touch only what its arguments point to, so its calls are deleted as dead.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses WidenArgumentMemoryPass::run(Function &F,
                                               FunctionAnalysisManager &) {
  MemoryEffects Effects = F.getMemoryEffects();
  MemoryEffects Widened =
      Effects | MemoryEffects(IRMemLocation::Other,
                              Effects.getModRef(IRMemLocation::ArgMem));
  if (!amdgpu::isTargetOf(*F.getParent()) || !F.hasLocalLinkage() ||
      Widened == Effects)
    return PreservedAnalyses::all();
  F.setMemoryEffects(Widened);
  return PreservedAnalyses::none();
}
