//===- HoistChecks.cpp - One check for a whole loop -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An address that advances by a fixed step is in bounds throughout a loop if it
// is at both ends. An innermost loop is versioned on that. ScalarEvolution only
// suggests the number of iterations; the test before the loop confirms it.
//
//===----------------------------------------------------------------------===//

#include "AffineRanges.h"
#include "Clusters.h"
#include "Passes.h"
#include "UnprovenAccesses.h"
#include "Versioning.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omptarget_asan;

/// A shorter loop does not repay the test.
static constexpr unsigned MinIterations = 4;
/// The most instructions that are copied to save one check.
static constexpr unsigned MaxLoopSizePerCheck = 64;

/// Whether \p Last belongs to the loop over one chunk of a static schedule, and
/// a chunk is one iteration, as it is by default. The loop around it then has
/// phis for a chunk's two ends, which start equal but for a clamp.
static bool isSingleChunk(const SCEV *Last, const Loop &L) {
  const Loop *Outer = L.getParentLoop();
  if (!Outer || !Outer->getLoopPreheader())
    return false;
  auto FirstOf = [&](const PHINode &Phi) {
    Value *First = Phi.getIncomingValueForBlock(Outer->getLoopPreheader());
    match(First, m_ZExtOrSExt(m_Value(First)));
    return First;
  };
  return SCEVExprContains(Last, [&](const SCEV *S) {
    const auto *Unknown = dyn_cast<SCEVUnknown>(S);
    const auto *End =
        Unknown ? dyn_cast<PHINode>(Unknown->getValue()) : nullptr;
    if (!End || End->getParent() != Outer->getHeader())
      return false;
    Value *FirstEnd = FirstOf(*End);
    return any_of(Outer->getHeader()->phis(), [&](const PHINode &Begin) {
      Value *First = FirstOf(Begin);
      return &Begin != End && !isa<Constant>(First) &&
             (First == FirstEnd ||
              (isa<SelectInst, MinMaxIntrinsic>(FirstEnd) &&
               any_of(cast<User>(FirstEnd)->operand_values(), [&](Value *V) {
                 return match(V, m_ZExtOrSExtOrSelf(m_Specific(First)));
               })));
    });
  });
}

/// Emits a guess at the number of the iteration in which \p L is left through
/// \p Exiting, if there is a cheap one and the loop is not short.
static Value *suggestLastIteration(Loop &L, BasicBlock &Exiting,
                                   ScalarEvolution &SE) {
  const SCEV *Last =
      SE.getExitCount(&L, &Exiting, ScalarEvolution::SymbolicMaximum);
  if (isa<SCEVCouldNotCompute>(Last) ||
      Last->getType()->getIntegerBitWidth() > 64 ||
      SE.getUnsignedRangeMax(Last).ult(MinIterations - 1) ||
      isSingleChunk(Last, L) || SCEVExprContains(Last, [](const SCEV *S) {
        const auto *Quotient = dyn_cast<SCEVUDivExpr>(S);
        return Quotient && !isa<SCEVConstant>(Quotient->getRHS());
      }))
    return nullptr;
  Instruction *Place = L.getLoopPreheader()->getTerminator();
  SCEVExpander Expander(SE, SE.getDataLayout(), "last");
  if (!Expander.isSafeToExpandAt(Last, Place))
    return nullptr;
  Value *Guess = Expander.expandCodeFor(Last, nullptr, Place);
  for (Instruction *I : Expander.getAllInsertedInstructions())
    I->dropPoisonGeneratingFlags();
  return Guess;
}

namespace {
struct LoopPlan {
  Loop *L;
  /// Those that every full iteration makes. One under a condition may well lie
  /// outside its object in the iterations that skip it.
  SmallVector<Access, 0> Accesses;
  SmallVector<Cluster, 0> Covered;
  Value *IsUnsafe = nullptr;
};
} // namespace

/// Emits the test for \p Plan's loop, if it can have one.
static void emitTest(LoopPlan &Plan, const DominatorTree &DT,
                     ScalarEvolution &SE) {
  Loop &L = *Plan.L;
  // Exits that every iteration passes, from the last to the first.
  for (const DomTreeNode *Node = DT[L.getLoopLatch()];
       L.contains(Node->getBlock()); Node = Node->getIDom()) {
    BasicBlock &Block = *Node->getBlock();
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    Value *Last = Branch && L.isLoopExiting(&Block)
                      ? suggestLastIteration(L, Block, SE)
                      : nullptr;
    if (!Last)
      continue;
    AffineRanges Ranges(L, Last);
    Plan.IsUnsafe = Ranges.mayRunLonger(Branch->getCondition(),
                                        !L.contains(Branch->getSuccessor(0)));
    if (!Plan.IsUnsafe)
      continue;
    for (const Cluster &C :
         clusterAccesses(Plan.Accesses, Distances::Certain)) {
      if (Value *Leaves = Ranges.mayLeaveBounds(C)) {
        Plan.IsUnsafe = IRBuilder<>(L.getLoopPreheader()->getTerminator())
                            .CreateOr(Plan.IsUnsafe, Leaves);
        Plan.Covered.push_back(C);
      }
    }
    return;
  }
}

static bool isWorthCopying(const Loop &L, size_t NumChecks) {
  size_t Size = 0;
  for (const BasicBlock *Block : L.blocks()) {
    if (!all_of(*Block, canVersion))
      return false;
    Size += Block->size();
  }
  return Size <= NumChecks * MaxLoopSizePerCheck;
}

PreservedAnalyses HoistChecksPass::run(Function &F,
                                       FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  const DominatorTree &DT = AM.getResult<DominatorTreeAnalysis>(F);
  const LoopInfo &Loops = AM.getResult<LoopAnalysis>(F);

  MapVector<Loop *, LoopPlan> Plans;
  for (const Access &A : findUnprovenAccesses(F)) {
    BasicBlock *Block = A.instruction().getParent();
    Loop *L = Loops.getLoopFor(Block);
    if (L && L->isInnermost() && L->isLoopSimplifyForm() &&
        DT.dominates(Block, L->getLoopLatch()))
      Plans.insert({L, {L, {}, {}}}).first->second.Accesses.push_back(A);
  }
  // Copying leaves the analyses behind, so it comes last.
  for (auto &[L, Plan] : Plans)
    if (isWorthCopying(*L, Plan.Accesses.size()))
      emitTest(Plan, DT, AM.getResult<ScalarEvolutionAnalysis>(F));
  for (auto &[L, Plan] : Plans)
    if (!Plan.Covered.empty())
      versionRegion(*L->getLoopPreheader(), L->getBlocks(), Plan.IsUnsafe,
                    Plan.Covered);
  return PreservedAnalyses::none();
}
