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

#include "AMDGPU.h"
#include "IndexSum.h"
#include "LLVMOptions.h"
#include "Passes.h"
#include "UnprovenAccesses.h"
#include "Versioning.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace omptarget_asan;

/// A phi uses its value at the end of the block that the value comes from.
static Instruction *placeOf(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  auto *Phi = dyn_cast<PHINode>(User);
  return Phi ? Phi->getIncomingBlock(U)->getTerminator() : User;
}

/// LLVM must keep sight of such a pointer, or its array stays in memory.
static bool pointsToStack(const Value &V) {
  SmallVector<const Value *, 2> Objects;
  if (V.getType()->isPointerTy())
    getUnderlyingObjects(&V, Objects, nullptr, /*MaxLookup=*/0);
  return any_of(Objects, [](const Value *O) { return isa<AllocaInst>(O); });
}

namespace {

/// The code that only one side of a branch leads to.
struct Arm {
  Arm(BasicBlock &Guard, BasicBlock *Entry, const DominatorTree &DT)
      : Entry(Entry) {
    if (!DT.dominates(BasicBlockEdge(&Guard, Entry), Entry))
      return;
    SmallVector<BasicBlock *> Dominated;
    DT.getDescendants(Entry, Dominated);
    Blocks.insert(Dominated.begin(), Dominated.end());
    for (BasicBlock *Block : Blocks)
      for (BasicBlock *Next : successors(Block))
        if (!Blocks.contains(Next))
          Exits.insert(Next);
  }

  bool holds(const Use &U) const {
    return Blocks.contains(placeOf(U)->getParent());
  }

  BasicBlock *Entry;
  SetVector<BasicBlock *> Blocks;
  SetVector<BasicBlock *> Exits;
};

} // namespace

/// The last place that is good for all uses of \p I in \p Slow, or null.
static Instruction *findFirstUse(Instruction &I, const Arm &Slow,
                                 const DominatorTree &DT) {
  Instruction *Place = nullptr;
  for (Use &U : I.uses())
    if (Slow.holds(U))
      Place =
          DT.findNearestCommonDominator(Place ? Place : placeOf(U), placeOf(U));
  return Place;
}

/// Has \p Slow compute its addresses, also those that it takes from \p Guard,
/// where it needs them. They would else all be kept across its calls.
static void recomputeAddresses(BasicBlock &Guard, const Arm &Slow,
                               const DominatorTree &DT,
                               const UniformityInfo &Uniformity) {
  if (!Slow.Entry->getSinglePredecessor())
    return;
  // A product that is needed twice no longer fuses with its sum.
  auto IsAddressing = [&](Instruction &I) {
    return (isIndexArithmetic(I) || isa<ICmpInst>(I)) &&
           Uniformity.isDivergent(&I) &&
           (I.getParent() != &Guard ||
            none_of(I.operand_values(), IsaPred<MulOperator>));
  };
  SmallVector<Instruction *> Moved;
  // InstCombine has put here those that only this arm needs.
  for (Instruction &I : make_early_inc_range(reverse(*Slow.Entry))) {
    Instruction *Place = IsAddressing(I) ? findFirstUse(I, Slow, DT) : nullptr;
    if (!Place)
      continue;
    Moved.push_back(&I);
    I.moveBefore(*Place->getParent(), Place->getIterator());
  }
  // Two inputs would take more registers than their result.
  auto HasOneInput = [&](Instruction &I) {
    return count_if(I.operand_values(),
                    [&](Value *V) { return Uniformity.isDivergent(V); }) == 1;
  };
  for (Instruction &I : reverse(Guard)) {
    Instruction *Place =
        IsAddressing(I) && HasOneInput(I) ? findFirstUse(I, Slow, DT) : nullptr;
    if (!Place)
      continue;
    Moved.push_back(I.clone());
    Moved.back()->insertInto(Place->getParent(), Place->getIterator());
    I.replaceUsesWithIf(Moved.back(), [&](Use &U) { return Slow.holds(U); });
  }
  // Or the code generator would make one of a copy and its original, or give
  // it an induction variable.
  for (Instruction *Copy : Moved)
    for (Use &U : Copy->operands())
      if (auto *Input = dyn_cast<Instruction>(U);
          Input && !Slow.Blocks.contains(Input->getParent()) &&
          Uniformity.isDivergent(Input) && !pointsToStack(*Input) &&
          is_contained({32U, 64U}, Guard.getDataLayout().getTypeSizeInBits(
                                       Input->getType()))) {
        IRBuilder<> B(Copy);
        U.set(amdgpu::createOpaque(B, Input));
      }
}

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
  // Or the code generator moves a slow path's work to before its loop.
  setLLVMOption("disable-hoisting-to-hotter-blocks", "all");
  auto &DT = AM.getResult<DominatorTreeAnalysis>(F);
  auto &Uniformity = AM.getResult<UniformityInfoAnalysis>(F);
  auto &Loops = AM.getResult<LoopAnalysis>(F);
  for (BasicBlock *Guard : SmallVector<BasicBlock *>(make_pointer_range(F))) {
    std::optional<unsigned> Rare = findRareSuccessor(*Guard);
    if (!Rare || !DT.isReachableFromEntry(Guard))
      continue;
    Instruction *Branch = Guard->getTerminator();
    Arm Slow(*Guard, Branch->getSuccessor(*Rare), DT);
    if (Slow.Exits.size() != 1 ||
        is_contained(successors(Guard), Slow.Exits[0]))
      continue;
    Arm Fast(*Guard, Branch->getSuccessor(1 - *Rare), DT);
    if (Fast.Exits != Slow.Exits ||
        Loops.getLoopFor(Fast.Exits[0]) != Loops.getLoopFor(Guard))
      continue;
    recomputeAddresses(*Guard, Slow, DT, Uniformity);
    putInSequence(*Guard, Fast, Slow,
                  findLastInputs(*Guard, Fast, Slow, DT, Loops).getArrayRef(),
                  DT, Loops);
  }
  return PreservedAnalyses::none();
}
