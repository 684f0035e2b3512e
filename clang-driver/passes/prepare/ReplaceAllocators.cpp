//===- ReplaceAllocators.cpp - The checked device heap --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "DeviceRuntime.h"
#include "HookCalls.h"
#include "Passes.h"
#include "Tables.h"
#include "Tracing.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-replace-allocators"

ALWAYS_ENABLED_STATISTIC(NumReplaced, "Calls sent to the checked heap");

/// Emits what stands for a call of \p Allocator, and returns its result if any.
static Value *createReplacement(IRBuilderBase &B, const Function &Allocator,
                                Value *Argument, CallInst *Call) {
  if (Allocator.getReturnType()->isVoidTy()) {
    createFreeCall(B, Argument);
    return nullptr;
  }
  bool IsVariable = Call && Allocator.getName() == AllocSharedName;
  return createAllocateCall(B, Argument,
                            IsVariable
                                ? getVariableRecord(*Call->getModule(), *Call)
                                : B.getInt64(0));
}

static void replace(Function &Allocator) {
  for (CallInst *Call : directCallsOf(&Allocator)) {
    IRBuilder<> B(Call);
    if (Value *Result =
            createReplacement(B, Allocator, Call->getArgOperand(0), Call))
      Call->replaceAllUsesWith(Result);
    ++NumReplaced;
    Call->eraseFromParent();
  }
  if (Allocator.use_empty())
    return;

  // Its address is taken.
  IRBuilder<> B(BasicBlock::Create(Allocator.getContext(), "", &Allocator));
  B.CreateRet(createReplacement(B, Allocator, Allocator.getArg(0), nullptr));
  Allocator.setLinkage(GlobalValue::InternalLinkage);
}

PreservedAnalyses ReplaceAllocatorsPass::run(Module &M,
                                             ModuleAnalysisManager &) {
  for (StringRef Name : AllocatorNames)
    if (Function *Allocator = M.getFunction(Name);
        Allocator && Allocator->isDeclaration())
      replace(*Allocator);
  return PreservedAnalyses::none();
}
