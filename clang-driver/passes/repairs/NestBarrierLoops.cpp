//===- NestBarrierLoops.cpp - Rejoin a wave before its barrier ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   do {
//     for (I = Thread; I < N; I += Threads) ...
//     barrier
//   } while (...);
//
// If the inner loop is not rotated, SimplifyCFG gives both loops one header,
// and LoopSimplify will not part loops with a convergent call. Lanes that leave
// the inner loop early may then run on to the barrier without the others.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Calls.h"
#include "Passes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace omptarget_asan;

using BlockSet = SmallSetVector<BasicBlock *, 16>;

/// The blocks of \p L that an iteration can get through without a barrier.
static BlockSet findBarrierFreePart(const Loop &L, const BlockSet &Barriers) {
  BlockSet Free;
  if (!Barriers.contains(L.getHeader()))
    Free.insert(L.getHeader());
  for (size_t At = 0; At < Free.size(); ++At)
    for (BasicBlock *Next : successors(Free[At]))
      if (L.contains(Next) && !Barriers.contains(Next))
        Free.insert(Next);
  return Free;
}

/// Makes an inner loop of those back edges of \p L that need no barrier, if
/// there are others too.
static bool nest(const Loop &L, const BlockSet &Barriers) {
  BlockSet Free = findBarrierFreePart(L, Barriers);
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch();
  // LoopSimplify may have led them all through one block.
  if (Latch && !isa<BranchInst>(*Latch->getFirstNonPHIOrDbg()))
    return false;
  auto IsFree = [&](BasicBlock *Block) { return Free.contains(Block); };
  auto Ends = make_filter_range(
      predecessors(Latch ? Latch : Header),
      [&](const BasicBlock *Block) { return L.contains(Block); });
  if (none_of(Ends, IsFree) || all_of(Ends, IsFree))
    return false;
  if (Latch && (!Latch->getSingleSuccessor() ||
                !TryToSimplifyUncondBranchFromEmptyBlock(Latch)))
    return false;

  BlockSet Outer(pred_begin(Header), pred_end(Header));
  Outer.remove_if(IsFree);
  return SplitBlockPredecessors(Header, Outer.getArrayRef(), ".outer");
}

PreservedAnalyses NestBarrierLoopsPass::run(Module &M,
                                            ModuleAnalysisManager &) {
  BlockSet Barriers;
  SetVector<Function *> Waiting;
  auto Add = [&](Instruction &Barrier) {
    Barriers.insert(Barrier.getParent());
    Waiting.insert(Barrier.getFunction());
  };
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (amdgpu::isBarrier(I))
        Add(I);
  for (size_t At = 0; At < Waiting.size(); ++At)
    for (CallInst *Call : directCallsOf(Waiting[At]))
      Add(*Call);

  for (Function *F : Waiting)
    while (any_of(LoopInfo(DominatorTree(*F)).getLoopsInPreorder(),
                  [&](const Loop *L) { return nest(*L, Barriers); }))
      ;
  return PreservedAnalyses::none();
}
