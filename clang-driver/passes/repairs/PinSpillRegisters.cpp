//===- PinSpillRegisters.cpp - Keep spilled scalar registers intact -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Scalar registers are spilled to the lanes of a vector register. If those run
// short too, LLVM 19 may move that register and lend it out, and lose its
// inactive lanes. Checks need both kinds, so they make that likelier.
//
// A pinned register must outlast every call, and LLVM crashes if none does.
// That happens when an internal function, which it lets save no registers, uses
// them all. So internal functions keep to the calling convention here.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Passes.h"
#include "omptarget-asan/Hooks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace omptarget_asan;

/// A hook that calls nothing leaves most registers alone, and saving any would
/// give it a stack.
static bool isLeafHook(const Function &F) {
  return F.getName().starts_with(abi::hook::Prefix) &&
         none_of(instructions(F), [](const Instruction &I) {
           return isa<CallBase>(I) && !isa<IntrinsicInst>(I) &&
                  !cast<CallBase>(I).isInlineAsm();
         });
}

PreservedAnalyses PinSpillRegistersPass::run(Module &M,
                                             ModuleAnalysisManager &) {
  SmallVector<GlobalValue *> Callees;
  for (Function &F : M) {
    // Unoptimized code spills so much that it might use up the registers.
    if (!F.isDeclaration() && !F.hasOptNone() &&
        !amdgpu::mayLackCalleeSavedRegisters(F))
      amdgpu::pinSpillRegisters(F);
    if (F.hasLocalLinkage() && !amdgpu::isKernel(F) && !isLeafHook(F))
      Callees.push_back(&F);
  }
  // LLVM takes that for a caller whom it cannot see.
  appendToCompilerUsed(M, Callees);
  return PreservedAnalyses::none();
}
