//===- Idioms.cpp - What the source means by an access --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Idioms.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;
using abi::races::Idiom;

bool races::servesReduction(const Function &F) {
  auto IsHelper = [](const Function &Each) {
    return Each.getName().starts_with("_omp_reduction_");
  };
  return IsHelper(F) || (F.hasLocalLinkage() && !F.use_empty() &&
                         all_of(F.users(), [&](const User *U) {
                           return isa<CallBase>(U) &&
                                  IsHelper(*cast<CallBase>(U)->getCaller());
                         }));
}

/// Whether the source spells two values alike. Nothing is shared yet, so each
/// mention of `a[i]` loads `a` and `i` again.
static bool areAlike(const Value *A, const Value *B, unsigned Depth = 8) {
  const auto *First = dyn_cast<Instruction>(A);
  const auto *Second = dyn_cast<Instruction>(B);
  return A == B ||
         (Depth && First && Second &&
          isa<LoadInst, GetElementPtrInst, CastInst, BinaryOperator>(First) &&
          First->isSameOperationAs(Second) &&
          all_of_zip(First->operand_values(), Second->operand_values(),
                     [&](const Value *X, const Value *Y) {
                       return areAlike(X, Y, Depth - 1);
                     }));
}

namespace {
/// Finds how a store's value stems from the old value in its place.
class UpdateMatcher {
public:
  explicit UpdateMatcher(const StoreInst &Store) : Store(Store) {}

  Idiom run() {
    Idiom Found = match(Store.getValueOperand(), /*Depth=*/4);
    if (Found != Idiom::None)
      return Found;
    // As in `if (y > x) x = y`.
    return matchChoice(conditionOf(*Store.getParent()),
                       Store.getValueOperand());
  }

  /// The load of the old value.
  const LoadInst *Old = nullptr;

private:
  /// What holds whenever \p Block runs, or null.
  static const Value *conditionOf(const BasicBlock &Block) {
    const BasicBlock *Before = Block.getSinglePredecessor();
    const auto *Branch =
        Before ? dyn_cast<BranchInst>(Before->getTerminator()) : nullptr;
    return Branch && Branch->isConditional() &&
                   Branch->getSuccessor(0) == &Block
               ? Branch->getCondition()
               : nullptr;
  }

  bool isOld(const Value *V) {
    while (const auto *Cast = dyn_cast<CastInst>(V))
      V = Cast->getOperand(0);
    const auto *Load = dyn_cast<LoadInst>(V);
    if (!Load ||
        !areAlike(Load->getPointerOperand(), Store.getPointerOperand()))
      return false;
    Old = Load;
    return true;
  }

  /// For a value that is \p Chosen if \p Condition holds.
  Idiom matchChoice(const Value *Condition, const Value *Chosen) {
    const auto *Compare = dyn_cast_or_null<CmpInst>(Condition);
    if (!Compare || Compare->isEquality() ||
        none_of(Compare->operand_values(),
                [&](const Value *V) { return areAlike(V, Chosen); }) ||
        !(isOld(Compare->getOperand(0)) || isOld(Compare->getOperand(1))))
      return Idiom::None;
    bool IsGreater =
        is_contained({CmpInst::ICMP_SGT, CmpInst::ICMP_UGT, CmpInst::FCMP_OGT},
                     Compare->getStrictPredicate());
    return IsGreater == areAlike(Compare->getOperand(0), Chosen) ? Idiom::Max
                                                                 : Idiom::Min;
  }

  static Idiom operationOf(const Instruction &I) {
    if (const auto *Call = dyn_cast<CallBase>(&I)) {
      StringRef Name = Call->getCalledOperand()->getName();
      return Name.contains("fmuladd") ? Idiom::Add
             : Name.contains("max")   ? Idiom::Max
             : Name.contains("min")   ? Idiom::Min
                                      : Idiom::OtherUpdate;
    }
    switch (I.getOpcode()) {
    case Instruction::Add:
    case Instruction::FAdd:
    case Instruction::Sub:
    case Instruction::FSub:
      return Idiom::Add;
    case Instruction::Mul:
    case Instruction::FMul:
      return Idiom::Multiply;
    case Instruction::And:
      return Idiom::And;
    case Instruction::Or:
      return Idiom::Or;
    case Instruction::Xor:
      return Idiom::Xor;
    default:
      return Idiom::OtherUpdate;
    }
  }

  Idiom match(const Value *V, unsigned Depth) {
    const auto *I = dyn_cast<Instruction>(V);
    if (!I || !Depth)
      return Idiom::None;
    if (isa<CastInst>(I))
      return match(I->getOperand(0), Depth);
    if (isa<SelectInst>(I))
      return matchChoice(I->getOperand(0), I->getOperand(1));
    if (const auto *Phi = dyn_cast<PHINode>(I))
      return matchChoice(conditionOf(*Phi->getIncomingBlock(0)),
                         Phi->getIncomingValue(0));
    if (!isa<BinaryOperator, CallBase>(I))
      return Idiom::None;
    for (const Use &Operand : I->operands()) {
      Idiom Own = operationOf(*I);
      // Neither `y - x` nor `x * y + z` adds to x.
      if (Own == Idiom::Add && !I->isCommutative() &&
          Operand.getOperandNo() != 0)
        Own = Idiom::OtherUpdate;
      if (callsRuntime(*I, "llvm.fmuladd"))
        Own = Operand.getOperandNo() == 2 ? Idiom::Add : Idiom::OtherUpdate;
      if (isOld(Operand))
        return Own;
      if (Idiom Inner = match(Operand, Depth - 1); Inner != Idiom::None)
        return Inner == Own ? Own : Idiom::OtherUpdate;
    }
    return Idiom::None;
  }

  const StoreInst &Store;
};
} // namespace

DenseMap<const Instruction *, Idiom>
races::findIdioms(ArrayRef<Access> Accesses, const DominatorTree &DT) {
  DenseMap<const Instruction *, Idiom> Idioms;
  SmallVector<const StoreInst *> Resets;
  for (const Access &A : Accesses) {
    const auto *Store = dyn_cast<StoreInst>(&A.instruction());
    if (!Store)
      continue;
    UpdateMatcher Update(*Store);
    if (Idiom Found = Update.run(); Found != Idiom::None)
      Idioms[Store] = Idioms[Update.Old] = Found;
    else
      Resets.push_back(Store);
  }

  // The search is quadratic.
  constexpr size_t MaxResets = 256;
  for (const StoreInst *Reset : ArrayRef(Resets).take_front(MaxResets)) {
    SmallVector<const Instruction *> Later;
    for (const Access &A : Accesses)
      if (areAlike(A.Pointer->get(), Reset->getPointerOperand()) &&
          DT.dominates(Reset, &A.instruction()))
        Later.push_back(&A.instruction());
    if (none_of(Later, IsaPred<LoadInst>))
      continue;
    Later.push_back(Reset);
    for (const Instruction *I : Later)
      Idioms[I] = Idiom::Scratch;
  }
  return Idioms;
}

/// The function that \p I has the runtime call for each iteration, or null.
static const Function *loopBodyOf(const Instruction &I) {
  return runsLoop(I) ? dyn_cast<Function>(I.getOperand(1)) : nullptr;
}

static bool beginsConstruct(const Instruction &I) {
  return loopBodyOf(I) || callsRuntime(I, "__kmpc_for_static_init") ||
         callsRuntime(I, "__kmpc_dispatch_init") ||
         callsRuntime(I, "__kmpc_single");
}

static bool isBarrier(const Instruction &I) {
  return callsRuntime(I, "__kmpc_barrier") ||
         callsRuntime(I, "__kmpc_cancel_barrier");
}

static bool endsConstruct(const Instruction &I) {
  return callsRuntime(I, "__kmpc_for_static_fini") ||
         callsRuntime(I, "__kmpc_dispatch_deinit") ||
         callsRuntime(I, "__kmpc_end_single") || isBarrier(I) ||
         beginsConstruct(I);
}

/// Whether \p I is a barrier that the end of a construct implies.
static bool isImplicitBarrier(const Instruction *I) {
  constexpr uint64_t ImplicitFlag = 0x40; // KMP_IDENT_BARRIER_IMPL
  const auto *Ident =
      isBarrier(*I)
          ? dyn_cast<GlobalVariable>(I->getOperand(0)->stripPointerCasts())
          : nullptr;
  return Ident && Ident->hasInitializer() &&
         (Ident->getInitializer()
              ->getAggregateElement(1)
              ->getUniqueInteger()
              .getZExtValue() &
          ImplicitFlag);
}

SmallVector<const Instruction *>
NowaitConstructs::spread(const Instruction &Start,
                         bool (*Stops)(const Instruction &), Lines &Found,
                         uint32_t Line) {
  SmallVector<const Instruction *> Ends, Work = {Start.getNextNode()};
  SmallPtrSet<const BasicBlock *, 16> Seen;
  while (!Work.empty()) {
    const Instruction *I = Work.pop_back_val();
    if (Stops(*I)) {
      Ends.push_back(I);
      continue;
    }
    Found[I] = Line;
    if (const Function *Body = loopBodyOf(*I))
      for (const Instruction &Inner : instructions(Body))
        Found[&Inner] = Line;
    if (!I->isTerminator())
      Work.push_back(I->getNextNode());
    else
      for (const BasicBlock *Next : successors(I))
        if (Seen.insert(Next).second)
          Work.push_back(&Next->front());
  }
  return Ends;
}

void NowaitConstructs::add(const CallBase &Begin) {
  uint32_t Line = Begin.getDebugLoc() ? Begin.getDebugLoc().getLine() : 0;
  Lines Own, Beyond;
  SmallVector<const Instruction *> Ends = {&Begin};
  if (const Function *Body = loopBodyOf(Begin))
    for (const Instruction &I : instructions(Body))
      Own[&I] = Line;
  else
    Ends = spread(Begin, endsConstruct, Own, Line);
  erase_if(Ends, [&](const Instruction *End) {
    return isBarrier(*End) || (End != &Begin && beginsConstruct(*End));
  });
  if (Ends.empty())
    return;
  auto IsNext = [](const Instruction &I) {
    return isBarrier(I) || beginsConstruct(I);
  };
  if (any_of(spread(*Ends.front(), IsNext, Beyond, Line), isImplicitBarrier))
    return;
  // The threads that skip a `single` have run into what follows it.
  for (const auto &Entry : Own)
    if (!Beyond.contains(Entry.first))
      Inside.insert(Entry);
  spread(*Ends.front(), isBarrier, After, Line);
}

NowaitConstructs::NowaitConstructs(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && beginsConstruct(I) &&
          (!runsLoop(I) || Call->hasFnAttr(NowaitAttribute)))
        add(*Call);
}

void NowaitConstructs::describe(const Instruction &I,
                                SourceFacts &Facts) const {
  Facts.InNowait = Inside.lookup(&I);
  Facts.AfterNowait = After.lookup(&I);
}
