//===- LoadArgumentsSingly.cpp - Keep arguments out of groups -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM loads a kernel's arguments in groups of up to 16 scalar registers. If it
// has to spill a group, it restores all of it for each use of one argument.
// Checks make such spills likely, and use a pointer at each of its accesses.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Passes.h"
#include "UnprovenAccesses.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace omptarget_asan;

/// Fewer leave enough registers for the checks.
static constexpr int MinPointers = 12;

PreservedAnalyses LoadArgumentsSinglyPass::run(Function &F,
                                               FunctionAnalysisManager &) {
  // A load could not say that its pointer is restrict.
  auto IsUsedPointer = [](const Argument &Arg) {
    return Arg.getType()->isPointerTy() && !Arg.use_empty() &&
           !Arg.hasNoAliasAttr();
  };
  if (!optimizesChecksOf(F) || !amdgpu::isKernel(F) ||
      count_if(F.args(), IsUsedPointer) < MinPointers ||
      // Those would not lie where their type says.
      any_of(F.args(), [](const Argument &Arg) { return Arg.hasByRefAttr(); }))
    return PreservedAnalyses::all();
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Argument &Arg : make_filter_range(F.args(), IsUsedPointer))
    Arg.replaceAllUsesWith(amdgpu::createArgumentLoad(B, Arg));
  return PreservedAnalyses::none();
}
