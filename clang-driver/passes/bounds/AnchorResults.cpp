//===- AnchorResults.cpp - Keep arithmetic between its checks -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Checks cut straight code into many blocks, and LLVM sinks every
// computation to the last block that it can. A long sum of loads would then be
// taken at the very end, with each of its terms in registers until there.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Passes.h"
#include "UnprovenAccesses.h"
#include "Versioning.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace omptarget_asan;

/// Arithmetic may sink past this many loads, which lets them overlap.
static constexpr unsigned MaxOverlap = 8;

/// Whether \p I makes one value of several, and so frees registers.
static bool combinesValues(const Instruction &I) {
  SmallPtrSet<const Value *, 4> Inputs;
  for (const Value *Operand : I.operand_values())
    if (isa<Instruction>(Operand))
      Inputs.insert(Operand);
  return Inputs.size() > 1 && !I.getType()->isPtrOrPtrVectorTy();
}

/// Adds to \p Results those of \p Block that would leave it.
static void findSinkingResults(BasicBlock &Block,
                               SmallVectorImpl<Value *> &Results) {
  SmallPtrSet<const User *, 16> Sinking;
  for (Instruction &I : reverse(Block)) {
    bool WouldSink = !I.use_empty() && !isa<PHINode>(I) &&
                     !I.mayReadOrWriteMemory() &&
                     all_of(I.users(), [&](const User *U) {
                       return cast<Instruction>(U)->getParent() != &Block ||
                              Sinking.contains(U);
                     });
    if (WouldSink && combinesValues(I))
      Results.push_back(&I);
    else if (WouldSink)
      Sinking.insert(&I);
  }
}

PreservedAnalyses AnchorResultsPass::run(Function &F,
                                         FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  const UniformityInfo &Uniformity = AM.getResult<UniformityInfoAnalysis>(F);
  struct Run {
    size_t NumLoads = 0;
    SmallVector<Value *> Results;
  };
  DenseMap<const BasicBlock *, Run> Before;
  for (DomTreeNode *Node :
       depth_first(&AM.getResult<DominatorTreeAnalysis>(F))) {
    BasicBlock &Block = *Node->getBlock();
    std::optional<unsigned> Rare = findRareSuccessor(Block);
    if (!Rare)
      continue;
    Run Own = Before.lookup(&Block);
    findSinkingResults(Block, Own.Results);
    // A check before this was one load's, or has a phi for each of a stretch's.
    Own.NumLoads += std::max<size_t>(range_size(Block.phis()), 1);
    if (Own.NumLoads < MaxOverlap) {
      for (DomTreeNode *Next : Node->children())
        if (Next->getBlock() != Block.getTerminator()->getSuccessor(*Rare))
          Before[Next->getBlock()] = Own;
    } else if (!Own.Results.empty()) {
      IRBuilder<> B(Block.getTerminator());
      amdgpu::createIdleUse(B, Own.Results);
      // The code generator sinks machine instructions too.
      for (Value *Result : Own.Results)
        if (Uniformity.isDivergent(Result) &&
            amdgpu::fitsRegisters(*Result, F.getDataLayout()))
          amdgpu::createVectorUse(B, Result);
    }
  }
  return PreservedAnalyses::none();
}
