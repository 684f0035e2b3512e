//===- Printf.cpp - Leads device printf to our hooks ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang turns printf into a call to the OpenMP device runtime, whose own
// definition prints nothing or, in Debian's, needs a GPU C library that Debian
// does not ship. Ours is linked in last, with the other hooks.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "DeviceRuntime.h"
#include "HookCalls.h"
#include "Marks.h"
#include "Passes.h"
#include "Tables.h"
#include "omptarget-asan/Print.h"
#include "omptarget-asan/Version.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

static bool isInRuntime(const User *U) {
  const auto *Call = dyn_cast<CallInst>(U);
  return Call && isRuntimeMessage(*Call);
}

/// The runtime is full of assertions that are off. Below -O2 they are not
/// removed, and would make every program pay for printf.
static bool wantsToPrint(const Module &M) {
  const GlobalVariable *DebugKind = M.getNamedGlobal("__omp_rtl_debug_kind");
  if (DebugKind && DebugKind->hasInitializer() &&
      !DebugKind->getInitializer()->isNullValue())
    return true;
  return any_of(std::array<StringRef, 2>{abi::hook::Print, "__assert_fail"},
                [&](StringRef Name) {
                  const Function *F = M.getFunction(Name);
                  return F && !all_of(F->users(), isInRuntime);
                });
}

/// Where the runtime has inlined its definition, calls \p Print again.
static void undoInlining(Function &Print) {
  Function *Library = Print.getParent()->getFunction("rpc_fprintf");
  if (!Library || !Library->isDeclaration())
    return;
  for (CallInst *Call : directCallsOf(Library)) {
    IRBuilder<> B(Call);
    auto *Stream = dyn_cast<LoadInst>(Call->getArgOperand(0));
    Call->replaceAllUsesWith(B.CreateCall(
        &Print, {Call->getArgOperand(1), Call->getArgOperand(2),
                 B.CreateTrunc(Call->getArgOperand(3), B.getInt32Ty())}));
    Call->eraseFromParent();
    if (Stream && Stream->use_empty())
      Stream->eraseFromParent();
  }
}

PreservedAnalyses PreparePrintfPass::run(Module &M, ModuleAnalysisManager &) {
  Function *Print = M.getFunction(abi::hook::Print);
  if (!Print)
    return PreservedAnalyses::all();
  bool IsWanted = wantsToPrint(M);

  makeOpaque(*Print);
  undoInlining(*Print);

  for (CallInst *Call : directCallsOf(Print)) {
    // Its return address names the source line in a report.
    Call->setCannotMerge();
    if (!IsWanted) {
      Call->replaceAllUsesWith(Constant::getAllOnesValue(Call->getType()));
      Call->eraseFromParent();
    }
  }
  return PreservedAnalyses::none();
}

bool LowerPrintfPass::isNeeded(const Module &M) {
  const Function *Print = M.getFunction(abi::hook::Print);
  return Print && Print->isDeclaration() && !Print->use_empty();
}

PreservedAnalyses LowerPrintfPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isNeeded(M))
    return PreservedAnalyses::all();
  exportTable(M,
              ConstantInt::get(Type::getInt32Ty(M.getContext()), abi::Version),
              abi::PrintMarkName);

  for (CallInst *Call : directCallsOf(M.getFunction(abi::hook::Print))) {
    if (!isInstrumented(*Call->getFunction()))
      continue;
    IRBuilder<> B(Call);
    Call->replaceAllUsesWith(createPrintCall(B, Call->getArgOperand(0),
                                             Call->getArgOperand(1),
                                             Call->getArgOperand(2)));
    Call->eraseFromParent();
  }
  return PreservedAnalyses::none();
}
