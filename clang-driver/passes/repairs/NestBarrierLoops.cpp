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

/// Leads \p Ends past the empty \p Latch to its loop's header.
static void bypass(BasicBlock &Latch, ArrayRef<BasicBlock *> Ends) {
  BasicBlock *Header = Latch.getSingleSuccessor();
  BasicBlock *Own = SplitBlockPredecessors(&Latch, Ends, ".outer");
  for (PHINode &Phi : Header->phis())
    Phi.addIncoming(
        Phi.getIncomingValueForBlock(&Latch)->DoPHITranslation(&Latch, Own),
        Own);
  Latch.removePredecessor(Own);
  Own->getTerminator()->setSuccessor(0, Header);
}

/// Makes an inner loop of those back edges of \p L that need no barrier, if
/// there are others too.
static bool nest(const Loop &L, const BlockSet &Barriers) {
  // LoopSimplify may have led them all through one empty block.
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch();
  if (Latch && (!Latch->getSingleSuccessor() ||
                !Latch->getFirstNonPHIOrDbg()->isTerminator()))
    return false;
  BlockSet Free = findBarrierFreePart(L, Barriers);
  auto FindOuterEdges = [&](BasicBlock *To) {
    BlockSet From(pred_begin(To), pred_end(To));
    From.set_subtract(Free);
    return From.takeVector();
  };
  BasicBlock *Join = Latch ? Latch : Header;
  auto Ends = FindOuterEdges(Join);
  if (none_of(Ends, [&](BasicBlock *End) { return L.contains(End); }) ||
      none_of(predecessors(Join),
              [&](BasicBlock *End) { return Free.contains(End); }))
    return false;

  if (Latch)
    bypass(*Latch, Ends);
  SplitBlockPredecessors(Header, FindOuterEdges(Header), ".outer");
  return true;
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
