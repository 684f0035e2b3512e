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
#include "LLVMVersion.h"
#include "Passes.h"
#include "Tracing.h"
#include "UnprovenAccesses.h"
#include "Versioning.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include <set>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-hoist-checks"

ALWAYS_ENABLED_STATISTIC(NumHoisted, "Checks hoisted out of a loop");
ALWAYS_ENABLED_STATISTIC(NumLeft, "Checks left in a loop");
ALWAYS_ENABLED_STATISTIC(NumLoops, "Loops versioned");

/// A shorter loop does not repay the test.
static constexpr unsigned MinIterations = 4;
/// The most instructions that are copied to save one check.
static constexpr unsigned MaxLoopSizePerCheck = 64;

/// Why a check stays in its loop.
namespace obstacle {
constexpr StringLiteral OuterLoop = "the loop holds another loop";
constexpr StringLiteral Irregular = "the loop has an irregular entry or exit";
constexpr StringLiteral Conditional =
    "not every iteration makes the access, and an index may decide which";
constexpr StringLiteral Convergent = "the loop holds a barrier, a call that "
                                     "may hold one, or a variable-length array";
constexpr StringLiteral TooLarge =
    "the loop is too large to copy for so few checks";
constexpr StringLiteral UnknownCount =
    "the number of iterations is not known before the loop";
constexpr StringLiteral Short = "a thread runs too few iterations";
constexpr StringLiteral VariableStep =
    "the loop's step is not a constant, as when threads share it";
constexpr StringLiteral Call = "it checks a call, or a copy of variable size";
constexpr StringLiteral NotAffine =
    "the address does not advance by a fixed step";
} // namespace obstacle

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
/// \p Exiting, if there is a cheap one and the loop is not short. If there is a
/// count but it does not serve, \p Obstacle tells why.
static Value *suggestLastIteration(Loop &L, BasicBlock &Exiting,
                                   ScalarEvolution &SE, StringRef &Obstacle) {
  const SCEV *Last =
      SE.getExitCount(&L, &Exiting, ScalarEvolution::SymbolicMaximum);
  ASAN_TRACE("last iteration " << *Last << " of " << L.getName());
  if (isa<SCEVCouldNotCompute>(Last) ||
      Last->getType()->getIntegerBitWidth() > 64)
    return nullptr;
  if (SE.getUnsignedRangeMax(Last).ult(MinIterations - 1) ||
      isSingleChunk(Last, L)) {
    Obstacle = obstacle::Short;
    return nullptr;
  }
  if (SCEVExprContains(Last, [](const SCEV *S) {
        const auto *Quotient = dyn_cast<SCEVUDivExpr>(S);
        return Quotient && !isa<SCEVConstant>(Quotient->getRHS());
      })) {
    Obstacle = obstacle::VariableStep;
    return nullptr;
  }
  Instruction *Place = L.getLoopPreheader()->getTerminator();
  SCEVExpander Expander = createExpander(SE, "last");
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
  /// Those that every full iteration makes come first.
  SmallVector<Access, 0> Accesses;
  SmallVector<Cluster, 0> Covered;
  /// The members of some of those, and the narrow pointer that they can use.
  SmallVector<std::pair<Cluster, Value *>, 0> Narrow;
  Value *IsUnsafe = nullptr;
  /// What keeps the checks that are not covered in the loop.
  StringRef Obstacle = obstacle::UnknownCount;
};

/// Counts each check in a loop, and tells the user what became of it.
class Remarks {
public:
  explicit Remarks(OptimizationRemarkEmitter &Emitter) : Emitter(Emitter) {}

  void hoisted(const Access &A) {
    ++NumHoisted;
    if (isNew(A, ""))
      Emitter.emit(OptimizationRemark(DEBUG_TYPE, "Hoisted", &A.instruction())
                   << "bounds check hoisted out of the loop");
  }

  void left(const Access &A, StringRef Obstacle) {
    ++NumLeft;
    if (isNew(A, Obstacle))
      Emitter.emit(
          OptimizationRemarkMissed(DEBUG_TYPE, "NotHoisted", &A.instruction())
          << "bounds check stays in the loop: " << ore::NV("Reason", Obstacle));
  }

private:
  /// Unrolling has made many accesses of one.
  bool isNew(const Access &A, StringRef Obstacle) {
    return Emitter.enabled() &&
           Told.emplace(A.instruction().getDebugLoc().get(), Obstacle).second;
  }

  OptimizationRemarkEmitter &Emitter;
  std::set<std::pair<const DILocation *, StringRef>> Told;
};
} // namespace

/// \p C, without those members that its first does not dominate.
static Cluster dominatedPartOf(Cluster C, const DominatorTree &DT) {
  BasicBlock *First = C.Members.front()->instruction().getParent();
  for (size_t I = C.Members.size(); I--;) {
    if (DT.dominates(First, C.Members[I]->instruction().getParent()))
      continue;
    C.Members.erase(&C.Members[I]);
    C.Offsets.erase(&C.Offsets[I]);
  }
  return C;
}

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
                      ? suggestLastIteration(L, Block, SE, Plan.Obstacle)
                      : nullptr;
    if (!Last)
      continue;
    AffineRanges Ranges(L, Last);
    Plan.IsUnsafe = Ranges.mayRunLonger(Branch->getCondition(),
                                        !L.contains(Branch->getSuccessor(0)));
    if (!Plan.IsUnsafe)
      continue;
    Plan.Obstacle = obstacle::NotAffine;
    for (const Cluster &C :
         clusterAccesses(Plan.Accesses, Distances::Certain)) {
      Value *Leaves = Ranges.mayLeaveWindow(C);
      bool HasWindow = Leaves;
      if (!HasWindow)
        Leaves = Ranges.mayLeaveBounds(C);
      if (!Leaves)
        continue;
      if (HasWindow)
        Plan.Narrow.emplace_back(dominatedPartOf(C, DT),
                                 C.createNarrowPointer());
      Plan.IsUnsafe = IRBuilder<>(L.getLoopPreheader()->getTerminator())
                          .CreateOr(Plan.IsUnsafe, Leaves);
      Plan.Covered.push_back(C);
    }
    return;
  }
}

/// Whether all parts of \p Condition test what this iteration of \p L has read,
/// or a floating-point number.
static bool testsData(Value *Condition, const Loop &L, unsigned Depth = 4) {
  Value *X, *Y;
  if (auto *Load = dyn_cast<LoadInst>(Condition))
    return !L.isLoopInvariant(Load->getPointerOperand());
  if (!Depth || !isa<CmpInst, CastInst, BinaryOperator, SelectInst>(Condition))
    return false;
  auto TestsData = [&](Value *V) { return testsData(V, L, Depth - 1); };
  if (match(Condition, m_LogicalOp(m_Value(X), m_Value(Y))))
    return TestsData(X) && TestsData(Y);
  return isa<FCmpInst>(Condition) ||
         any_of(cast<User>(Condition)->operand_values(), TestsData);
}

/// A test of an index often keeps an access inside its object, and the range
/// would then fail in every wave. One of data seldom does.
static bool branchesOnlyOnData(const Loop &L) {
  return all_of(L.blocks(), [&](BasicBlock *Block) {
    Instruction *End = Block->getTerminator();
    auto *Branch = dyn_cast<BranchInst>(End);
    return End->getNumSuccessors() < 2 || L.isLoopExiting(Block) ||
           testsData(Branch ? Branch->getCondition() : End->getOperand(0), L);
  });
}

/// Empty if there is none.
static StringRef findObstacle(const Access &A, const Loop &L,
                              const DominatorTree &DT) {
  if (!L.isInnermost())
    return obstacle::OuterLoop;
  if (!L.isLoopSimplifyForm())
    return obstacle::Irregular;
  if (!DT.dominates(A.instruction().getParent(), L.getLoopLatch()) &&
      !branchesOnlyOnData(L))
    return obstacle::Conditional;
  return {};
}

static StringRef findObstacleToCopying(const Loop &L, size_t NumChecks) {
  size_t Size = 0;
  for (const BasicBlock *Block : L.blocks()) {
    if (!all_of(*Block, canVersion))
      return obstacle::Convergent;
    Size += Block->size();
  }
  if (Size > NumChecks * MaxLoopSizePerCheck)
    return obstacle::TooLarge;
  return {};
}

static void tellOutcome(const LoopPlan &Plan, Remarks &Tell) {
  SmallPtrSet<const Access *, 8> Covered;
  for (const Cluster &C : Plan.Covered)
    Covered.insert(C.Members.begin(), C.Members.end());
  for (const Access &A : Plan.Accesses) {
    if (Covered.contains(&A))
      Tell.hoisted(A);
    else
      Tell.left(A, canCluster(A) ? Plan.Obstacle : obstacle::Call);
  }
}

PreservedAnalyses HoistChecksPass::run(Function &F,
                                       FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  const DominatorTree &DT = AM.getResult<DominatorTreeAnalysis>(F);
  const LoopInfo &Loops = AM.getResult<LoopAnalysis>(F);
  Remarks Tell(AM.getResult<OptimizationRemarkEmitterAnalysis>(F));

  MapVector<Loop *, LoopPlan> Plans;
  for (const Access &A : findUnprovenAccesses(F)) {
    Loop *L = Loops.getLoopFor(A.instruction().getParent());
    if (!L)
      continue;
    if (StringRef Obstacle = findObstacle(A, *L, DT); !Obstacle.empty())
      Tell.left(A, Obstacle);
    else
      Plans.insert({L, {L, {}, {}, {}}}).first->second.Accesses.push_back(A);
  }
  DT.updateDFSNumbers();
  for (auto &[L, Plan] : Plans) {
    auto RankOf = [&, Latch = L->getLoopLatch()](BasicBlock *Block) {
      return std::pair(!DT.dominates(Block, Latch), DT[Block]->getDFSNumIn());
    };
    sort(Plan.Accesses, [&](const Access &A, const Access &B) {
      Instruction &X = A.instruction(), &Y = B.instruction();
      if (X.getParent() != Y.getParent())
        return RankOf(X.getParent()) < RankOf(Y.getParent());
      return &X == &Y ? A.Kind < B.Kind : X.comesBefore(&Y);
    });
    if (StringRef Obstacle = findObstacleToCopying(*L, Plan.Accesses.size());
        !Obstacle.empty())
      Plan.Obstacle = Obstacle;
    else
      emitTest(Plan, DT, AM.getResult<ScalarEvolutionAnalysis>(F));
    tellOutcome(Plan, Tell);
  }
  // Copying leaves the analyses behind, so it comes last.
  for (auto &[L, Plan] : Plans) {
    if (Plan.Covered.empty())
      continue;
    // Each version gets a preheader, for what only it needs.
    BasicBlock &Guard = *L->getLoopPreheader();
    SmallVector<BasicBlock *> Region = {
        Guard.splitBasicBlock(Guard.getTerminator())};
    append_range(Region, L->getBlocks());
    versionRegion(Guard, Region, Plan.IsUnsafe, Plan.Covered);
    for (const auto &[C, Lowest] : Plan.Narrow)
      C.addressFrom(Lowest);
    ++NumLoops;
  }
  return PreservedAnalyses::none();
}
