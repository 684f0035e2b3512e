//===- HoistChecks.cpp - One check for a whole loop -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An address that advances by a fixed step is in bounds throughout a loop if it
// is at both ends. An innermost loop is versioned on that.
//
// An index that overflows is just the kind of bug that we look for, so nothing
// here trusts nsw or inbounds. ScalarEvolution, which does, only suggests the
// number of iterations; the test before the loop confirms it.
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "LinearAddress.h"
#include "Passes.h"
#include "Versioning.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omptarget_asan;

/// A shorter loop does not repay the test.
static constexpr unsigned MinIterations = 4;
/// The most instructions that are copied to save one check.
static constexpr unsigned MaxCopiedPerCheck = 64;
/// A signed step and a count of these widths have a product that fits 64 bits.
static constexpr unsigned StepBits = 36, CountBits = 27;

namespace {

/// A value that is First + I * Step in iteration I, in wrapping arithmetic.
struct Progression {
  Value *First;
  /// For a pointer, in bytes.
  Value *Step;
  /// True if that does not hold after all, because a narrower index wraps.
  Value *IsBroken;
};

/// Emits, before a loop, what its values will be.
class Forecast {
public:
  Forecast(Loop &L, Value *LastIteration)
      : L(L), DL(L.getHeader()->getDataLayout()),
        B(L.getHeader()->getContext(), InstSimplifyFolder(DL)) {
    B.SetInsertPoint(L.getLoopPreheader()->getTerminator());
    Count = B.CreateZExt(LastIteration, B.getInt64Ty());
  }

  /// Whether the loop may go on for longer than was suggested, if it ends when
  /// \p Condition is \p ExitValue. Null if that cannot be told.
  Value *mayRunOn(Value *Condition, bool ExitValue);
  /// Whether \p C may leave its bounds in some iteration; or null, likewise.
  Value *mayLeaveBounds(const Cluster &C);

private:
  std::optional<Progression> of(Value *V);
  std::optional<Progression> ofPhi(PHINode &Phi);
  std::optional<Progression> ofArithmetic(BinaryOperator &I);
  std::optional<Progression> ofCast(CastInst &I);
  std::optional<Progression> ofElement(GetElementPtrInst &GEP);

  Value *distanceOf(const Progression &P);
  Value *lastOf(const Progression &P);
  Value *exceedsBits(Value *V, unsigned Bits, bool IsSigned);

  Loop &L;
  const DataLayout &DL;
  IRBuilder<InstSimplifyFolder> B;
  /// The number of the last iteration.
  Value *Count;
  DenseMap<Value *, std::optional<Progression>> Known;
};

} // namespace

Value *Forecast::exceedsBits(Value *V, unsigned Bits, bool IsSigned) {
  if (IsSigned)
    V = B.CreateAdd(V, B.getInt64(uint64_t(1) << (Bits - 1)));
  return B.CreateICmpUGE(V, B.getInt64(uint64_t(1) << Bits));
}

Value *Forecast::distanceOf(const Progression &P) {
  return B.CreateMul(B.CreateSExt(P.Step, B.getInt64Ty()), Count);
}

Value *Forecast::lastOf(const Progression &P) {
  Value *Distance = B.CreateTrunc(distanceOf(P), P.Step->getType());
  return P.First->getType()->isPointerTy() ? B.CreatePtrAdd(P.First, Distance)
                                           : B.CreateAdd(P.First, Distance);
}

std::optional<Progression> Forecast::of(Value *V) {
  Type *Ty = V->getType();
  if (!Ty->isIntOrPtrTy() || DL.getTypeSizeInBits(Ty) > 64)
    return std::nullopt;
  if (L.isLoopInvariant(V))
    return Progression{
        V, Constant::getNullValue(Ty->isPointerTy() ? DL.getIndexType(Ty) : Ty),
        B.getFalse()};
  // The empty entry also ends a cycle.
  if (auto [It, IsNew] = Known.try_emplace(V); !IsNew)
    return It->second;

  std::optional<Progression> P;
  if (auto *Phi = dyn_cast<PHINode>(V))
    P = ofPhi(*Phi);
  else if (auto *Operation = dyn_cast<BinaryOperator>(V))
    P = ofArithmetic(*Operation);
  else if (auto *Cast = dyn_cast<CastInst>(V))
    P = ofCast(*Cast);
  else if (auto *GEP = dyn_cast<GetElementPtrInst>(V))
    P = ofElement(*GEP);
  return Known[V] = P;
}

std::optional<Progression> Forecast::ofPhi(PHINode &Phi) {
  if (Phi.getParent() != L.getHeader())
    return std::nullopt;
  Value *Step = of(PoisonValue::get(Phi.getType()))->Step;
  for (Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
       Next != &Phi;) {
    Value *Rest, *Term;
    auto *GEP = dyn_cast<GetElementPtrInst>(Next);
    if (GEP && all_of(GEP->indices(),
                      [&](Value *Index) { return L.isLoopInvariant(Index); })) {
      Rest = GEP->getPointerOperand();
      Term = emitGEPOffset(&B, DL, GEP, /*NoAssumptions=*/true);
    } else if (match(Next, m_AddLike(m_Value(Rest), m_Value(Term)))) {
      if (L.isLoopInvariant(Rest))
        std::swap(Rest, Term);
    } else if (match(Next, m_Sub(m_Value(Rest), m_Value(Term))) &&
               L.isLoopInvariant(Term)) {
      Term = B.CreateNeg(Term);
    } else {
      return std::nullopt;
    }
    if (!L.isLoopInvariant(Term))
      return std::nullopt;
    Step = B.CreateAdd(Step, Term);
    Next = Rest;
  }
  return Progression{Phi.getIncomingValueForBlock(L.getLoopPreheader()), Step,
                     B.getFalse()};
}

std::optional<Progression> Forecast::ofArithmetic(BinaryOperator &I) {
  std::optional<Progression> X = of(I.getOperand(0)), Y = of(I.getOperand(1));
  if (!X || !Y)
    return std::nullopt;
  Value *IsBroken = B.CreateOr(X->IsBroken, Y->IsBroken);
  auto Combine = [&](Instruction::BinaryOps Opcode, Value *ForStep) {
    return Progression{B.CreateBinOp(Opcode, X->First, Y->First),
                       B.CreateBinOp(Opcode, X->Step, ForStep), IsBroken};
  };
  if (match(&I, m_AddLike(m_Value(), m_Value())))
    return Combine(Instruction::Add, Y->Step);
  if (I.getOpcode() == Instruction::Sub)
    return Combine(Instruction::Sub, Y->Step);
  if (match(&I, m_Not(m_Value())))
    return Progression{B.CreateNot(X->First), B.CreateNeg(X->Step), IsBroken};
  if (match(&I, m_Shl(m_Value(), m_ConstantInt())))
    return Combine(Instruction::Shl, Y->First);
  if (I.getOpcode() != Instruction::Mul)
    return std::nullopt;
  if (match(X->Step, m_Zero()))
    std::swap(X, Y);
  if (!match(Y->Step, m_Zero()))
    return std::nullopt;
  return Combine(Instruction::Mul, Y->First);
}

std::optional<Progression> Forecast::ofCast(CastInst &I) {
  std::optional<Progression> P = of(I.getOperand(0));
  if (!P || !isa<TruncInst, SExtInst, ZExtInst>(I))
    return std::nullopt;
  Progression Result = {B.CreateCast(I.getOpcode(), P->First, I.getType()),
                        B.CreateSExtOrTrunc(P->Step, I.getType()), P->IsBroken};
  if (isa<TruncInst>(I))
    return Result;

  unsigned Bits = I.getSrcTy()->getIntegerBitWidth();
  if (Bits > StepBits)
    return std::nullopt;
  bool IsSigned = isa<SExtInst>(I);
  Value *Last = B.CreateAdd(B.CreateIntCast(P->First, B.getInt64Ty(), IsSigned),
                            distanceOf(*P));
  Result.IsBroken = B.CreateOr(P->IsBroken, exceedsBits(Last, Bits, IsSigned));
  return Result;
}

std::optional<Progression> Forecast::ofElement(GetElementPtrInst &GEP) {
  std::optional<Progression> P = of(GEP.getPointerOperand());
  if (!P)
    return std::nullopt;
  Type *IndexType = P->Step->getType();
  SmallVector<Value *> Firsts;
  for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
    std::optional<Progression> Index = of(It.getOperand());
    if (!Index)
      return std::nullopt;
    Firsts.push_back(Index->First);
    P->IsBroken = B.CreateOr(P->IsBroken, Index->IsBroken);
    if (match(Index->Step, m_Zero()))
      continue;
    if (Index->Step->getType()->getIntegerBitWidth() <
        IndexType->getIntegerBitWidth())
      return std::nullopt;
    P->Step = B.CreateAdd(
        P->Step,
        B.CreateMul(
            B.CreateTrunc(Index->Step, IndexType),
            ConstantInt::get(IndexType, It.getSequentialElementStride(DL))));
  }
  // Not folded, which might lose sight of the pointer's root.
  P->First = B.Insert(
      GetElementPtrInst::Create(GEP.getSourceElementType(), P->First, Firsts));
  return P;
}

Value *Forecast::mayRunOn(Value *Condition, bool ExitValue) {
  Value *X, *Y;
  if (ExitValue ? match(Condition, m_LogicalOr(m_Value(X), m_Value(Y)))
                : match(Condition, m_LogicalAnd(m_Value(X), m_Value(Y)))) {
    X = mayRunOn(X, ExitValue);
    Y = mayRunOn(Y, ExitValue);
    if (X && Y)
      return B.CreateAnd(X, Y);
    return X ? X : Y;
  }

  ICmpInst::Predicate Predicate;
  if (!match(Condition, m_ICmp(Predicate, m_Value(X), m_Value(Y))))
    return nullptr;
  std::optional<Progression> Left = of(X), Right = of(Y);
  if (!Left || !Right)
    return nullptr;
  Value *Continues = B.CreateICmp(
      ExitValue ? ICmpInst::getInversePredicate(Predicate) : Predicate,
      lastOf(*Left), lastOf(*Right));
  return B.CreateOr({Continues, Left->IsBroken, Right->IsBroken,
                     exceedsBits(Count, CountBits, /*IsSigned=*/false)});
}

Value *Forecast::mayLeaveBounds(const Cluster &C) {
  std::optional<Progression> P = of(C.Members.front()->Pointer->get());
  if (!P)
    return nullptr;
  Value *Step = B.CreateSExt(P->Step, B.getInt64Ty());
  Value *Distance = distanceOf(*P);
  Value *Descends = B.CreateIsNeg(Step);
  Value *Begin = B.CreateAdd(B.CreateSelect(Descends, Distance, B.getInt64(0)),
                             B.getInt64(C.Begin));
  Value *Size =
      B.CreateAdd(B.CreateSelect(Descends, B.CreateNeg(Distance), Distance),
                  B.getInt64(C.End - C.Begin));
  Value *Lowest =
      B.Insert(GetElementPtrInst::Create(B.getInt8Ty(), P->First, Begin));
  return B.CreateOr({RangeQuery::create(B, Lowest, Size, RangeQuery::LookUp),
                     P->IsBroken,
                     exceedsBits(Step, StepBits, /*IsSigned=*/true)});
}

/// Whether \p Last belongs to the loop over one chunk of a static schedule, and
/// the chunks are short. By default they are single iterations. Such a loop's
/// end is clamped anew for each chunk, so only the first can be told.
static bool isShortChunk(const SCEV *Last, const Loop &L, ScalarEvolution &SE) {
  const Loop *Outer = L.getParentLoop();
  if (!Outer || !Outer->getLoopPreheader())
    return false;
  ValueToSCEVMapTy Firsts;
  for (PHINode &Phi : Outer->getHeader()->phis())
    if (SE.isSCEVable(Phi.getType()))
      Firsts[&Phi] =
          SE.getSCEV(Phi.getIncomingValueForBlock(Outer->getLoopPreheader()));
  const SCEV *First = SCEVParameterRewriter::rewrite(Last, SE, Firsts);
  LoopToScevMapT AtStart = {{Outer, SE.getZero(Last->getType())}};
  return First != Last &&
         SE.getUnsignedRangeMax(
               SCEVLoopAddRecRewriter::rewrite(First, AtStart, SE))
             .ult(MinIterations - 1);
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
      isShortChunk(Last, L, SE) || SCEVExprContains(Last, [](const SCEV *S) {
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
    Forecast Future(L, Last);
    Plan.IsUnsafe = Future.mayRunOn(Branch->getCondition(),
                                    !L.contains(Branch->getSuccessor(0)));
    if (!Plan.IsUnsafe)
      continue;
    for (const Cluster &C : clusterAccesses(Plan.Accesses)) {
      if (Value *Leaves = Future.mayLeaveBounds(C)) {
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
  return Size <= NumChecks * MaxCopiedPerCheck;
}

PreservedAnalyses HoistChecksPass::run(Function &F,
                                       FunctionAnalysisManager &AM) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  const DominatorTree &DT = AM.getResult<DominatorTreeAnalysis>(F);
  const LoopInfo &Loops = AM.getResult<LoopAnalysis>(F);

  MapVector<Loop *, LoopPlan> Plans;
  for (const Access &A : findAccesses(F)) {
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
