//===- NarrowReach.cpp - Tell the check hook what it can skip -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "HookCalls.h"
#include "Passes.h"
#include "UnprovenAccesses.h"
#include "Variables.h"
#include "omptarget-asan/Hooks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

static bool hasEscapingVariables(const Module &M) {
  return any_of(M.globals(),
                [](const GlobalVariable &Global) {
                  return Global.getAddressSpace() == amdgpu::LDS &&
                         escapes(Global);
                }) ||
         any_of(M, [](const Function &F) {
           return any_of(instructions(F), [](const Instruction &I) {
             // Only its Frame knows the size of an automatic array.
             return isa<AllocaInst>(I) && (escapes(I) || !sizeOfVariable(I));
           });
         });
}

PreservedAnalyses NarrowReachPass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<CallInst *> Checks =
      directCallsOf(M.getFunction(abi::hook::Check));
  uint32_t Reach =
      M.getFunction(abi::hook::Allocate) ? uint32_t(abi::ReachesHeap) : 0;
  if (amdgpu::mayUseXnack(M))
    Reach |= abi::ReachesHost;
  bool HasVariables = hasEscapingVariables(M);
  // One call of the full hook gives a function its registers, and so any other
  // may as well spare the program the code of the second.
  SmallPtrSet<const Function *, 8> NeedsFullHook;
  for (CallInst *Call : Checks) {
    abi::AccessInfo Access = accessOfCheck(*Call);
    if (Access.type() == abi::AccessInfo::Call)
      Reach |= abi::ReachesCode;
    else if (HasVariables && !Access.argument())
      Reach |= abi::ReachesVariables;
    else if (hasFewObjects(*Call))
      continue;
    NeedsFullHook.insert(Call->getFunction());
  }

  SmallPtrSet<const Function *, 8> NeverFreeing;
  CallGraph Graph(M);
  for (const Function &F : M)
    if ((Reach & abi::ReachesHeap) && amdgpu::isKernel(F) &&
        optimizesChecksOf(F) &&
        !findReachableFunctions(Graph, F).contains(
            M.getFunction(abi::hook::Free)))
      NeverFreeing.insert(&F);
  for (CallInst *Call : Checks) {
    abi::AccessInfo Access = accessOfCheck(*Call);
    if (NeverFreeing.contains(Call->getFunction()))
      Access.Bits |= abi::KeepsHeapBounds;
    uint32_t OwnReach = Reach;
    if (!NeedsFullHook.contains(Call->getFunction())) {
      OwnReach &= ~(abi::ReachesCode | abi::ReachesVariables);
      Call->setCalledFunction(M.getOrInsertFunction(abi::hook::ScalarCheck,
                                                    Call->getFunctionType()));
    }
    reviseCheck(*Call, Access, OwnReach);
  }
  return PreservedAnalyses::none();
}
