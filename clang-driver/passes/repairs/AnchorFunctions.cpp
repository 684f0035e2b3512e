//===- AnchorFunctions.cpp - Avoids a crash of LLVM 19 --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The code generator crashes in "Function register usage analysis" if an
// internal function has lost its last caller, and its own passes remove calls.
// Below -O2 that happens to almost every program.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses AnchorFunctionsPass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<Function *> Internal;
  for (Function &F : M)
    if (F.hasLocalLinkage() && !amdgpu::isKernel(F))
      Internal.push_back(&F);
  if (Internal.empty())
    return PreservedAnalyses::all();

  // A caller that never runs. Taking their addresses instead would force the
  // functions to save registers on the stack.
  IRBuilder<> B(M.getContext());
  Function *Anchor =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       Function::ExternalLinkage, "__omptarget_asan_anchor", M);
  Anchor->setVisibility(Function::HiddenVisibility);
  // It need not save registers.
  Anchor->addFnAttr(Attribute::Naked);
  Anchor->setDoesNotReturn();
  Anchor->setDoesNotThrow();
  Anchor->addFnAttr(Attribute::NoInline);
  Anchor->addFnAttr(Attribute::OptimizeNone);
  amdgpu::copyProcessor(*Anchor, *Internal.front());

  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Anchor));
  for (Function *F : Internal) {
    SmallVector<Value *> Args(
        map_range(F->getFunctionType()->params(), UndefValue::get));
    CallInst *Call = B.CreateCall(F, Args);
    Call->setCallingConv(F->getCallingConv());
    Call->setIsNoInline();
  }
  B.CreateUnreachable();
  return PreservedAnalyses::none();
}
