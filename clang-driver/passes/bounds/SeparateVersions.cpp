//===- SeparateVersions.cpp - One version, then the other -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The code generator has no if-then-else. It puts one arm after the other, each
// under a condition, and keeps all that the second needs while the first runs.
// This does that beforehand, in the way that costs the likely arm nothing:
//
//   if (safe)
//     the unchecked version;
//   if (it was skipped)
//     the checked version, with inputs that the other may overwrite;
//
// LLVM can be told to leave uniform branches alone, but then miscompiles some
// programs. No pass that simplifies control flow may follow this one.
//
//===----------------------------------------------------------------------===//

#include "Arm.h"
#include "Passes.h"
#include "UnprovenAccesses.h"
#include "Variables.h"
#include "Versioning.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace omptarget_asan;

/// The values from before \p Guard that only its arms still need.
static SetVector<Instruction *> findLastInputs(BasicBlock &Guard,
                                               const Arm &Fast, const Arm &Slow,
                                               const DominatorTree &DT,
                                               const LoopInfo &Loops) {
  const Loop *Around = Loops.getLoopFor(&Guard);
  auto IsLast = [&](Instruction &I) {
    return !Slow.Blocks.contains(I.getParent()) && !pointsToStack(I) &&
           !I.getType()->isIntegerTy(1) && (!Around || Around->contains(&I)) &&
           all_of(I.uses(), [&](Use &U) {
             return Fast.holds(U) || Slow.holds(U) ||
                    DT.dominates(placeOf(U)->getParent(), &Guard);
           });
  };
  SetVector<Instruction *> Inputs;
  for (BasicBlock *Block : Slow.Blocks)
    for (Instruction &User : *Block)
      for (Value *Operand : User.operand_values())
        if (auto *I = dyn_cast<Instruction>(Operand);
            I && !Inputs.contains(I) && IsLast(*I))
          Inputs.insert(I);
  return Inputs;
}

static void putInSequence(BasicBlock &Guard, const Arm &Fast, const Arm &Slow,
                          ArrayRef<Instruction *> LastInputs, DominatorTree &DT,
                          LoopInfo &Loops) {
  BasicBlock *Join = Fast.Exits.front();
  SetVector<BasicBlock *> Ends;
  for (BasicBlock *From : predecessors(Join))
    if (Fast.Blocks.contains(From))
      Ends.insert(From);
  BasicBlock *End =
      SplitBlockPredecessors(Join, Ends.getArrayRef(), ".fast", &DT, &Loops);
  BasicBlock *Between = SplitBlock(End, End->getTerminator(), &DT, &Loops);
  Guard.getTerminator()->replaceSuccessorWith(Slow.Entry, Between);
  Slow.Entry->replacePhiUsesWith(&Guard, Between);

  IRBuilder<> B(Between->getTerminator());
  auto Merge = [&](Value *IfSkipped, Value *IfDone) {
    PHINode *Phi = B.CreatePHI(IfDone->getType(), 2);
    Phi->addIncoming(IfSkipped, &Guard);
    Phi->addIncoming(IfDone, End);
    return Phi;
  };
  // Frozen, or the phi would be folded into its other value.
  auto Any = [](Type *Ty, BasicBlock *Block) {
    return IRBuilder<>(Block->getTerminator())
        .CreateFreeze(PoisonValue::get(Ty));
  };
  for (PHINode &Phi : Join->phis())
    Phi.setIncomingValueForBlock(Between,
                                 Merge(PoisonValue::get(Phi.getType()),
                                       Phi.getIncomingValueForBlock(Between)));
  for (Instruction *I : LastInputs)
    I->replaceUsesWithIf(Merge(I, Any(I->getType(), End)), [&](Use &U) {
      return Slow.holds(U) ||
             cast<Instruction>(U.getUser())->getParent() == Slow.Entry;
    });
  B.CreateCondBr(Merge(B.getTrue(), B.getFalse()), Slow.Entry, Join,
                 MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  Between->getTerminator()->eraseFromParent();
  DT.applyUpdates({{DominatorTree::Insert, &Guard, Between},
                   {DominatorTree::Insert, Between, Slow.Entry},
                   {DominatorTree::Delete, &Guard, Slow.Entry}});
}

PreservedAnalyses SeparateVersionsPass::run(Function &F,
                                            FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  auto &DT = AM.getResult<DominatorTreeAnalysis>(F);
  auto &Loops = AM.getResult<LoopAnalysis>(F);
  for (BasicBlock *Guard : SmallVector<BasicBlock *>(make_pointer_range(F))) {
    std::optional<unsigned> Rare = findRareSuccessor(*Guard);
    if (!Rare || !DT.isReachableFromEntry(Guard))
      continue;
    Instruction *Branch = Guard->getTerminator();
    Arm Slow(*Guard, Branch->getSuccessor(*Rare), DT);
    if (!Slow.isVersion())
      continue;
    Arm Fast(*Guard, Branch->getSuccessor(1 - *Rare), DT);
    if (Fast.Exits != Slow.Exits ||
        Loops.getLoopFor(Fast.Exits[0]) != Loops.getLoopFor(Guard))
      continue;
    putInSequence(*Guard, Fast, Slow,
                  findLastInputs(*Guard, Fast, Slow, DT, Loops).getArrayRef(),
                  DT, Loops);
  }
  return PreservedAnalyses::none();
}
