//===- DetachHookArguments.cpp - Keep huge kernels quick to build ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SIFixSGPRCopies follows each phi through all copies of it. From one that is
// an argument it goes on to every use of that physical register, and so to all
// calls of the function. With a phi and a call for each of thousands of
// accesses, that takes many minutes.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "HookCalls.h"
#include "Passes.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace omptarget_asan;

/// With fewer the search is quick, and a copy of an argument is worth saving.
static constexpr size_t MinCalls = 500;

PreservedAnalyses DetachHookArgumentsPass::run(Function &F,
                                               FunctionAnalysisManager &) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && isHookCall(*Call))
      Calls.push_back(Call);
  if (Calls.size() < MinCalls)
    return PreservedAnalyses::all();

  for (CallBase *Call : Calls) {
    IRBuilder<> B(Call);
    for (Use &Operand : Call->args())
      if (isa<Instruction>(Operand) && !isa<CallBase>(Operand))
        Operand.set(amdgpu::createOpaque(B, Operand));
  }
  return PreservedAnalyses::none();
}
