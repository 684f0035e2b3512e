//===- RecomputeAddresses.cpp - Rematerialize in the slow paths -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A slow path needs whole addresses, where the unchecked version has an offset
// or nothing. LLVM has computed them before the branch, or before its loop.
// They would cost the unchecked version instructions and registers, and would
// all be kept across the hook's calls. So a slow path computes each where it
// needs it.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Arm.h"
#include "IndexSum.h"
#include "LLVMOptions.h"
#include "Passes.h"
#include "UnprovenAccesses.h"
#include "Variables.h"
#include "Versioning.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {
class Rematerializer {
public:
  Rematerializer(Function &F, FunctionAnalysisManager &AM);
  void run();

private:
  bool isDivergent(const Value *V) const {
    return Uniformity.isDivergent(V) || DivergentCopies.contains(V);
  }
  bool hasOneInput(const Instruction &I) const;
  bool isWorthCopying(Instruction &I, const Arm &Slow) const;
  void findInputs(const Instruction &I, const Arm &Slow,
                  SetVector<Instruction *> &Inputs) const;
  Instruction *findFirstUse(Instruction &I, const Arm &Slow) const;
  void hideInputs(Instruction &I, const Arm &Slow);
  void rematerializeIn(const Arm &Slow);

  const DominatorTree &DT;
  const UniformityInfo &Uniformity;
  /// Outer ones come first.
  SmallVector<Arm, 0> SlowPaths;
  /// Addressing outside them that nothing else needs, users first.
  SetVector<Instruction *> OnlyForSlowPaths;
  SmallPtrSet<const Value *, 16> DivergentCopies;
  uint32_t NumHidden = 0;
};
} // namespace

static bool isAddressing(const Instruction &I) {
  return isIndexArithmetic(I) || isa<ICmpInst>(I);
}

Rematerializer::Rematerializer(Function &F, FunctionAnalysisManager &AM)
    : DT(AM.getResult<DominatorTreeAnalysis>(F)),
      Uniformity(AM.getResult<UniformityInfoAnalysis>(F)) {
  ReversePostOrderTraversal<Function *> Blocks(&F);
  SmallPtrSet<const BasicBlock *, 16> Rare;
  for (BasicBlock *Guard : Blocks) {
    std::optional<unsigned> Side = findRareSuccessor(*Guard);
    BasicBlock *Entry =
        Side ? Guard->getTerminator()->getSuccessor(*Side) : nullptr;
    if (!Entry || !Entry->getSinglePredecessor())
      continue;
    const Arm &Slow = SlowPaths.emplace_back(*Guard, Entry, DT);
    Rare.insert(Slow.Blocks.begin(), Slow.Blocks.end());
  }
  auto IsForSlowPath = [&](const Use &U) {
    return Rare.contains(placeOf(U)->getParent()) ||
           OnlyForSlowPaths.contains(cast<Instruction>(U.getUser()));
  };
  for (BasicBlock *Block : reverse(Blocks))
    for (Instruction &I : reverse(*Block))
      if (!Rare.contains(Block) && isAddressing(I) && hasOneInput(I) &&
          all_of(I.uses(), IsForSlowPath))
        OnlyForSlowPaths.insert(&I);
}

/// Two inputs would take more registers than their result. What lanes share is
/// free to a value that they do not, and a base is kept for its accesses
/// anyway.
bool Rematerializer::hasOneInput(const Instruction &I) const {
  return count_if(I.operand_values(), [&](const Value *V) {
           return isDivergent(&I)
                      ? isDivergent(V)
                      : isa<Instruction>(V) && !V->getType()->isPointerTy();
         }) <= 1;
}

bool Rematerializer::isWorthCopying(Instruction &I, const Arm &Slow) const {
  if (OnlyForSlowPaths.contains(&I))
    return true;
  // A product that is needed twice no longer fuses with its sum.
  return I.getParent() == Slow.Guard && Slow.isVersion() && isAddressing(I) &&
         isDivergent(&I) && hasOneInput(I) &&
         none_of(I.operand_values(), IsaPred<MulOperator>);
}

/// Adds those of \p I that \p Slow is to copy, each after its own.
void Rematerializer::findInputs(const Instruction &I, const Arm &Slow,
                                SetVector<Instruction *> &Inputs) const {
  for (Value *Operand : I.operands()) {
    auto *Input = dyn_cast<Instruction>(Operand);
    if (!Input || Inputs.contains(Input) || !isWorthCopying(*Input, Slow))
      continue;
    findInputs(*Input, Slow, Inputs);
    Inputs.insert(Input);
  }
}

/// The last place that is good for all uses of \p I in \p Slow, or null.
Instruction *Rematerializer::findFirstUse(Instruction &I,
                                          const Arm &Slow) const {
  Instruction *Place = nullptr;
  for (Use &U : I.uses())
    if (Slow.holds(U))
      Place =
          DT.findNearestCommonDominator(Place ? Place : placeOf(U), placeOf(U));
  return Place;
}

/// Hides the inputs that \p I takes from outside \p Slow. The code generator
/// would else hoist it again, merge it with a twin, or give it an induction
/// variable.
void Rematerializer::hideInputs(Instruction &I, const Arm &Slow) {
  IRBuilder<> B(&I);
  // A member's address has no other integer.
  bool HidesConstant = isa<GetElementPtrInst>(I) && I.getNumOperands() == 2;
  for (Use &U : I.operands()) {
    auto *Input = dyn_cast<Instruction>(U);
    if ((Input && Slow.Blocks.contains(Input->getParent())) ||
        (isa<Constant>(U) && !HidesConstant))
      continue;
    if (!isDivergent(&I) && U->getType()->isIntegerTy())
      U.set(amdgpu::createHidden(B, U, ++NumHidden));
    else if (isDivergent(U) && !pointsToStack(*U) &&
             amdgpu::fitsRegisters(*U, I.getDataLayout()))
      U.set(amdgpu::createOpaque(B, U));
  }
}

void Rematerializer::rematerializeIn(const Arm &Slow) {
  SmallVector<Instruction *> Moved;
  // InstCombine has put here those that only this arm needs.
  for (Instruction &I : make_early_inc_range(reverse(*Slow.Entry))) {
    Instruction *Place = Slow.isVersion() && isAddressing(I) && isDivergent(&I)
                             ? findFirstUse(I, Slow)
                             : nullptr;
    if (!Place)
      continue;
    Moved.push_back(&I);
    I.moveBefore(*Place->getParent(), Place->getIterator());
  }

  SetVector<Instruction *> Inputs;
  for (BasicBlock *Block : Slow.Blocks)
    for (Instruction &I : *Block)
      findInputs(I, Slow, Inputs);
  for (BasicBlock *Exit : Slow.Exits)
    for (PHINode &Phi : Exit->phis())
      findInputs(Phi, Slow, Inputs);
  for (Instruction *I : reverse(Inputs)) {
    Instruction *Place = findFirstUse(*I, Slow);
    if (!Place)
      continue;
    Instruction *Copy = Moved.emplace_back(I->clone());
    Copy->insertInto(Place->getParent(), Place->getIterator());
    I->replaceUsesWithIf(Copy, [&](Use &U) { return Slow.holds(U); });
    if (isDivergent(I))
      DivergentCopies.insert(Copy);
  }
  for (Instruction *I : Moved)
    hideInputs(*I, Slow);
}

void Rematerializer::run() {
  for (const Arm &Slow : SlowPaths)
    rematerializeIn(Slow);
  for (Instruction *I : OnlyForSlowPaths)
    if (I->use_empty())
      I->eraseFromParent();
}

PreservedAnalyses RecomputeAddressesPass::run(Function &F,
                                              FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  // Or the code generator moves a slow path's work to before its loop.
  setLLVMOption("disable-hoisting-to-hotter-blocks", "all");
  Rematerializer(F, AM).run();
  return PreservedAnalyses::none();
}
