//===- Traps.cpp - Traps that know their cause ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Traps.h"
#include "Calls.h"
#include "DeviceRuntime.h"
#include "HookCalls.h"
#include "Marks.h"
#include "Passes.h"
#include "Tracing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-report-traps"

ALWAYS_ENABLED_STATISTIC(NumReported, "Traps that report themselves");

/// Attributes of a call, which outlast metadata. The first is an
/// abi::TrapCause.
static constexpr StringLiteral CauseAttribute = "omptarget-asan-trap";
static constexpr StringLiteral AssertAttribute = "omptarget-asan-assert";

static void setCause(CallInst &Trap, abi::TrapCause Cause) {
  Trap.addFnAttr(Attribute::get(Trap.getContext(), CauseAttribute,
                                utostr(uint32_t(Cause))));
  Trap.setCannotMerge();
}

static uint32_t causeOf(const CallInst &Trap) {
  uint32_t Cause = uint32_t(abi::TrapCause::Builtin);
  if (Trap.hasFnAttr(CauseAttribute))
    to_integer(Trap.getFnAttr(CauseAttribute).getValueAsString(), Cause);
  return Cause;
}

void omptarget_asan::createTrap(IRBuilderBase &B, abi::TrapCause Cause) {
  setCause(*B.CreateIntrinsic(B.getVoidTy(), Intrinsic::trap, {}), Cause);
}

static SmallVector<CallInst *> trapsOf(Module &M) {
  return directCallsOf(M.getFunction(Intrinsic::getName(Intrinsic::trap)));
}

PreservedAnalyses KeepTrapsPass::run(Module &M, ModuleAnalysisManager &) {
  for (Function &F : make_filter_range(M, isInstrumented)) {
    for (BasicBlock &Block : F) {
      // Clang's own, as in the dispatch of cleanups, have no location.
      Instruction *End = Block.getTerminator();
      if (!isa<UnreachableInst>(End) || !End->getDebugLoc())
        continue;
      auto *Call = dyn_cast_or_null<CallBase>(End->getPrevNode());
      if (Call && Call->doesNotReturn()) {
        Call->setCannotMerge();
      } else {
        IRBuilder<> B(End);
        createTrap(B, abi::TrapCause::Unreachable);
      }
    }
  }
  for (CallInst *Trap : trapsOf(M))
    Trap->setCannotMerge();
  return PreservedAnalyses::none();
}

PreservedAnalyses MarkRuntimeTrapsPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  for (CallInst *Trap : trapsOf(M)) {
    const Function &F = *Trap->getFunction();
    if (isAssertHandler(F)) {
      Trap->addFnAttr(Attribute::get(M.getContext(), AssertAttribute));
      Trap->setCannotMerge();
    } else if (isLibraryEntry(F) && !isInstrumented(F)) {
      setCause(*Trap, abi::TrapCause::Runtime);
    }
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses ReportTrapsPass::run(Module &M, ModuleAnalysisManager &) {
  for (CallInst *Trap : trapsOf(M)) {
    if (Trap->hasFnAttr(AssertAttribute))
      continue;
    IRBuilder<> B(Trap);
    createFatalCall(B, abi::Fault::Trap, B.getInt64(causeOf(*Trap)));
    ++NumReported;
    Trap->eraseFromParent();
  }
  return PreservedAnalyses::none();
}
