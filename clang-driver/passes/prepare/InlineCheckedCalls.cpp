//===- InlineCheckedCalls.cpp - Bring accesses to their bounds ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function does not know where its pointers come from, and must look their
// bounds up at every call. And once it calls a hook it is no leaf, and needs a
// stack. So one that is small, or has one call, is inlined even where the
// program says noinline. Its frame still appears in reports, through the debug
// information.
//
//===----------------------------------------------------------------------===//

#include "Marks.h"
#include "Passes.h"
#include "Tracing.h"
#include "Variables.h"
#include "bounds/UnprovenAccesses.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-inline-checked-calls"

ALWAYS_ENABLED_STATISTIC(NumInlined,
                         "Calls inlined for the sake of their checks");

/// In instructions: of one function, and of all its further copies together.
static constexpr unsigned MaxSize = 4000, MaxGrowth = 800;

/// Its variables will take up its caller's stack for longer.
static bool hasSmallFrame(const Function &F) {
  constexpr uint64_t MaxBytes = 128;
  uint64_t Bytes = 0;
  for (const Instruction &I : instructions(F))
    if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
      Bytes += Alloca->isStaticAlloca() ? *sizeOfVariable(I) : MaxBytes + 1;
  return Bytes <= MaxBytes;
}

static bool isWorthInlining(Function &F) {
  return isInstrumented(F) && !F.hasOptNone() && !F.isInterposable() &&
         F.getSubprogram() && F.getInstructionCount() <= MaxSize &&
         hasSmallFrame(F) && isInlineViable(F).isSuccess() &&
         !findUnprovenAccesses(F).empty();
}

PreservedAnalyses InlineCheckedCallsPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  SmallVector<Function *> CalleesFirst;
  CallGraph Graph(M);
  for (auto Component = scc_begin(&Graph); !Component.isAtEnd(); ++Component)
    if (Function *F = Component->front()->getFunction();
        F && !Component.hasCycle())
      CalleesFirst.push_back(F);

  for (Function *F : CalleesFirst) {
    SmallVector<CallBase *> Calls;
    for (Use &U : F->uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U) && Call->getCalledFunction() &&
          isInstrumented(*Call->getCaller()) &&
          !Call->getCaller()->hasOptNone() && Call->getDebugLoc())
        Calls.push_back(Call);
    if (Calls.empty() || !isWorthInlining(*F) ||
        F->getInstructionCount() * (Calls.size() - 1) > MaxGrowth)
      continue;
    ASAN_TRACE(F->getName() << ", into " << Calls.size() << " calls");
    NumInlined += Calls.size();
    for (CallBase *Call : Calls) {
      InlineFunctionInfo Info;
      InlineFunction(*Call, Info, /*MergeAttributes=*/true);
    }
  }
  return PreservedAnalyses::none();
}
