//===- KeepLoadsScalar.cpp - Let LLVM see past the hooks ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A uniform load is a scalar instruction only if the code generator finds that
// nothing before it may have written its bytes. That search knows that a hook
// writes none of the program's, but for one place: at a loop that synchronizes,
// as every `distribute` loop does, it takes whatever comes last before an
// iteration for a write, unless that is a fence. So one is put there. It orders
// a thread only with itself, and becomes no instruction.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "LLVMOptions.h"
#include "Passes.h"
#include "UnprovenAccesses.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace omptarget_asan;

static bool synchronizes(const BasicBlock *Block) {
  return any_of(*Block, [](const Instruction &I) {
    return isa<FenceInst>(I) || amdgpu::isBarrier(I);
  });
}

PreservedAnalyses KeepLoadsScalarPass::run(Function &F,
                                           FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F) || !amdgpu::isKernel(F))
    return PreservedAnalyses::all();
  // By default the search gives up after 100 calls.
  setLLVMOption("memssa-check-limit", "1000");
  for (Loop *L : AM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (any_of(L->blocks(), synchronizes))
      for (BasicBlock *From : predecessors(L->getHeader()))
        IRBuilder<>(From->getTerminator())
            .CreateFence(AtomicOrdering::Release, SyncScope::SingleThread);
  return PreservedAnalyses::none();
}
