//===- ScalarizeHookInputs.cpp - Spare the vector registers ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel keeps its own values above the vector registers that a hook uses.
// The calling convention would put every argument into one, and the thread's
// number into the 32nd.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "HookCalls.h"
#include "Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace omptarget_asan;

static bool isSameInAllLanes(Value *V) {
  using namespace PatternMatch;
  return isa<Constant>(V) ||
         match(V, m_PtrToInt(m_Intrinsic<Intrinsic::returnaddress>()));
}

/// Has \p Hook take the thread's number as an argument, and keep only what its
/// wave shares of that.
static Function &passThreadNumber(Function &Hook) {
  SmallVector<Instruction *> Queries;
  for (Instruction &I : instructions(Hook))
    if (amdgpu::isThreadNumber(I))
      Queries.push_back(&I);
  if (Queries.empty() || amdgpu::hasThreadsInDimensions(*Hook.getParent()))
    return Hook;

  for (CallInst *Call : directCallsOf(&Hook)) {
    IRBuilder<> B(Call);
    appendArgument(*Call, amdgpu::createThreadNumber(B));
  }
  Function &New = appendParameter(Hook, Type::getInt32Ty(Hook.getContext()));
  IRBuilder<> B(&*New.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *First = amdgpu::createFirstLane(B, New.getArg(New.arg_size() - 1));
  for (Instruction *Query : Queries) {
    // Not at the query, which has been hoisted out of any loop.
    for (Use &U : make_early_inc_range(Query->uses())) {
      auto *User = cast<Instruction>(U.getUser());
      B.SetInsertPoint(isa<PHINode>(User) ? Query : User);
      U.set(amdgpu::createThreadNumberInWaveOf(B, First));
    }
    Query->eraseFromParent();
  }
  return New;
}

/// They still arrive in vector registers. With inreg, a kernel and its callee
/// disagree on the register wherever the stack takes a buffer descriptor.
static void moveToScalarRegisters(Function &Hook) {
  SmallVector<CallInst *> Calls = directCallsOf(&Hook);
  IRBuilder<> B(&*Hook.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Argument &Param : Hook.args()) {
    if (!Param.getType()->isIntegerTy() || !all_of(Calls, [&](CallInst *Call) {
          return isSameInAllLanes(Call->getArgOperand(Param.getArgNo()));
        }))
      continue;
    Value *Shared = amdgpu::createFirstLane(B, &Param);
    Param.replaceUsesWithIf(Shared,
                            [&](Use &U) { return U.getUser() != Shared; });
  }
}

PreservedAnalyses ScalarizeHookInputsPass::run(Module &M,
                                               ModuleAnalysisManager &) {
  for (Function *Hook : findLinkedHooks(M))
    moveToScalarRegisters(passThreadNumber(*Hook));
  return PreservedAnalyses::none();
}
