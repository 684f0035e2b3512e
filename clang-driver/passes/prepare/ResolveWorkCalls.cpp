//===- ResolveWorkCalls.cpp - Name what a worker may run ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The workers of a generic-mode kernel call their parallel region through a
// pointer, unless openmp-opt knew every region. That one call gives the kernel
// a dynamic stack, and has it keep its values in callee-saved registers, which
// lie far apart. But the region can only be one of this image's.
//
//===----------------------------------------------------------------------===//

#include "DeviceRuntime.h"
#include "Passes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace omptarget_asan;

/// Each costs every such kernel a comparison and a call.
static constexpr unsigned MaxRegions = 8;

/// The runtime's state holds no other function.
static bool isWorkCall(const CallInst &Call) {
  const auto *Load = dyn_cast<LoadInst>(Call.getCalledOperand());
  return Load && isRuntimeState(getUnderlyingObject(Load->getPointerOperand()));
}

PreservedAnalyses ResolveWorkCallsPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && isWorkCall(*Call))
        Calls.push_back(Call);

  for (CallInst *Call : Calls) {
    SmallVector<Function *> Regions;
    for (Function &F : M)
      if (F.getFunctionType() == Call->getFunctionType() && F.hasAddressTaken())
        Regions.push_back(&F);
    if (Regions.size() > MaxRegions)
      continue;
    for (Function *Region : Regions)
      promoteCallWithIfThenElse(*Call, Region);
    changeToUnreachable(Call);
  }
  return Calls.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
