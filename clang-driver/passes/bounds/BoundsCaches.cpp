//===- BoundsCaches.cpp - Bounds that the check hook refills --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BoundsCaches.h"
#include "AMDGPU.h"
#include "Hints.h"
#include "HookCalls.h"
#include "Provenance.h"
#include "UnprovenAccesses.h"
#include "Versioning.h"
#include "omptarget-asan/Launch.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace omptarget_asan;

BoundsSource BoundsCaches::createCache(uint64_t Bias) {
  IRBuilder<> B(&F.getEntryBlock().front());
  auto Create = [&] {
    return Slots.emplace_back(B.CreateAlloca(B.getInt64Ty()));
  };
  BoundsSource Cache;
  Cache.Values = {Create(), Create()};
  Cache.IsCache = true;
  Cache.Bias = Bias;
  B.SetInsertPoint(Fixed.body());
  Cache.remember(B, Fixed.unknown());
  return Cache;
}

/// The bounds of whichever of \p Roots holds \p Pointer, else of the first.
Bounds BoundsCaches::chooseAmong(IRBuilderBase &B, Value *Pointer,
                                 ArrayRef<Value *> Roots) {
  assert(!Roots.empty() && "nothing to choose");
  Bounds Chosen = Fixed.of(Roots.front());
  for (Value *Root : Roots.drop_front()) {
    auto [Begin, End] = Fixed.of(Root);
    // A guess may ignore the upper bits, and save half the instructions.
    auto Low = [&](Value *V) { return B.CreateTrunc(V, B.getInt32Ty()); };
    Value *IsInside = B.CreateICmpULT(
        B.CreateSub(Low(amdgpu::createFlatAddress(B, Pointer)), Low(Begin)),
        B.CreateSub(Low(End), Low(Begin)));
    Chosen = {B.CreateSelect(IsInside, Begin, Chosen.Begin),
              B.CreateSelect(IsInside, End, Chosen.End)};
  }
  return Chosen;
}

BoundsSource BoundsCaches::cacheForField(unsigned Number, uint64_t Bias) {
  auto [It, IsNew] = FieldCaches.insert({Number, {}});
  BoundsSource &Cache = It->second;
  if (!IsNew)
    return Cache;
  Cache = createCache(Bias < abi::NullPageSize ? Bias : 0);
  Cache.IsField = true;
  Loaded.setBias(Number, Cache.Bias);
  return Cache;
}

/// The loads of `a[i][j][k]` have one source location, but differ in this.
static unsigned levelOf(LoadInst &Load) {
  auto *Table = dyn_cast<LoadInst>(
      &findUncheckedVersion(*getUnderlyingObject(Load.getPointerOperand())));
  return Table && Table->getDebugLoc() == Load.getDebugLoc()
             ? levelOf(*Table) + 1
             : 1;
}

/// Pointers with one key probably lead to one object.
BoundsCaches::Key BoundsCaches::keyOf(Value &Origin) const {
  auto *Load = dyn_cast<LoadInst>(&findUncheckedVersion(Origin));
  if (!Load)
    return {&Origin, 0};
  // The copies that unrolling has made of a load would each keep four vector
  // registers for the next iteration, which has other pointers.
  const Loop *L = Loops.getLoopFor(Load->getParent());
  if (optimizesChecksOf(F) && Load->getDebugLoc() &&
      Uniformity.isDivergent(Load) && L &&
      !L->isLoopInvariant(Load->getPointerOperand()))
    return {Load->getDebugLoc().get(), levelOf(*Load)};
  return {Load->getPointerOperand(), 1};
}

BoundsSource BoundsCaches::cacheForCalls() {
  if (!CodeCache.IsCache) {
    CodeCache = createCache();
    CodeCache.IsUniform = optimizesChecksOf(F);
  }
  return CodeCache;
}

BoundsSource BoundsCaches::cacheFor(Value &Origin, uint64_t Bias) {
  bool Optimizes = optimizesChecksOf(F);
  BoundsSource Cache;
  if (std::optional<unsigned> Number =
          Optimizes ? Loaded.holding(Origin) : std::nullopt) {
    Cache = cacheForField(*Number, Bias);
  } else {
    auto [It, IsNew] = Caches.try_emplace(keyOf(Origin));
    if (IsNew)
      It->second = createCache(Bias);
    Cache = It->second;
  }
  if (Optimizes) {
    Cache.IsForHeap = isAllocateCall(Origin);
    Cache.IsUniform = Cache.IsField || Uniformity.isUniform(&Origin);
    Cache.SharesHint = Cache.IsUniform || !isLikelyPerLane(Origin);
    if (!Cache.IsForHeap && !isa<Constant, AllocaInst>(Origin) &&
        !is_contained({amdgpu::LDS, amdgpu::Private},
                      Origin.getType()->getPointerAddressSpace()))
      Cache.HintKey = &Origin;
  }
  Origins.insert({&Origin, Cache});
  return Cache;
}

/// Has \p Cache hold the block of \p Allocation for as long as that must last.
void BoundsCaches::followHeapBlock(CallInst &Allocation,
                                   const BoundsSource &Cache) {
  IRBuilder<> B(Allocation.getNextNode());
  Value *Begin = amdgpu::createFlatAddress(B, &Allocation);
  Value *End = B.CreateAdd(Begin, Allocation.getArgOperand(0));
  Bounds None = Fixed.unknown();
  Value *HasFailed = B.CreateIsNull(Begin);
  Cache.remember(B, {B.CreateSelect(HasFailed, None.Begin, Begin),
                     B.CreateSelect(HasFailed, None.End, End)});
  // A variable's block lasts for the whole of its scope.
  if (!PatternMatch::match(Allocation.getArgOperand(1), PatternMatch::m_Zero()))
    return;
  for (Instruction &I : instructions(F)) {
    if (!mayEndHeapBlocks(I))
      continue;
    B.SetInsertPoint(&I);
    Cache.remember(B, None);
  }
}

/// A wave often makes one pass over its code, so even one miss would be dear.
void BoundsCaches::fill() {
  struct Guess {
    Value *Pointer;
    Instruction *Place;
    BoundsSource Cache;
  };
  SmallVector<Guess, 0> Guesses;
  for (const auto &[Origin, Cache] : Origins) {
    auto *I = dyn_cast<Instruction>(Origin);
    auto *Phi = dyn_cast<PHINode>(Origin);
    auto IsBackEdge = [&](BasicBlock *From) {
      return Dominators.dominates(Phi->getParent(), From);
    };
    if (Cache.IsForHeap) {
      followHeapBlock(*cast<CallInst>(Origin), Cache);
      continue;
    }
    if (Cache.IsField)
      continue;
    if (!Phi || none_of(Phi->blocks(), IsBackEdge)) {
      Guesses.push_back({Origin,
                         I ? &**I->getInsertionPointAfterDef() : Fixed.body(),
                         Cache});
      continue;
    }
    // A pointer that is followed mostly stays in the object where it began.
    for (auto [First, From] : zip(Phi->incoming_values(), Phi->blocks()))
      if (!IsBackEdge(From) && !isa<ConstantData>(First))
        Guesses.push_back({First, From->getTerminator(), Cache});
  }

  Provenance Sources(F);
  for (const auto &[Pointer, Place, Cache] : Guesses) {
    IRBuilder<> B(Place);
    if (SmallVector<Value *> Roots = Sources.guessRoots(Pointer);
        !Roots.empty())
      Cache.remember(B, chooseAmong(B, Pointer, Roots));
    else if (BoundsSource First = Cache; Cache.HintKey &&
                                         Cache.HintKey != Pointer &&
                                         !isa<Constant>(Pointer)) {
      First.HintKey = getUnderlyingObject(Pointer);
      First.SharesHint = Cache.IsUniform || !isLikelyPerLane(*First.HintKey);
      takeHint(B, First, Fixed);
    }
  }
  for (const auto &[Cache, Places] : make_second_range(Tests))
    Registers.spare(Cache, Places);
  for (const auto &[Number, Cache] : FieldCaches)
    loadFieldBounds(Number, Cache);
}

/// As late as it can be, since the bounds take four registers from there on.
void BoundsCaches::loadFieldBounds(unsigned Number, const BoundsSource &Cache) {
  auto OutsideLoop = [&](Instruction *Place) {
    const Loop *L = Loops.getLoopFor(Place->getParent());
    return L ? Dominators[L->getHeader()]
                   ->getIDom()
                   ->getBlock()
                   ->getTerminator()
             : Place;
  };
  // Each fallback, a loop or a block, loads them for itself.
  SetVector<Instruction *> Starts;
  SmallPtrSet<BasicBlock *, 8> Seen;
  Instruction *Common = nullptr;
  for (Instruction *Place : Tests.find(Cache.Values.Begin)->second.Places) {
    if (!isInFallback(*Place))
      Common =
          Dominators.findNearestCommonDominator(Common ? Common : Place, Place);
    else if (Registers.outlasts(Cache, *Place->getParent()))
      Starts.insert(OutsideLoop(Place));
    else if (Seen.insert(Place->getParent()).second)
      Starts.insert(Place);
  }
  if (Common)
    Starts.insert(OutsideLoop(Common));
  for (Instruction *Start : Starts) {
    IRBuilder<> B(Start);
    Bounds Given =
        Bounds::load(B, abi::FieldTable::offsetOfBounds(F.arg_size(), Number));
    // Not by remember(), because the host has subtracted the bias already.
    B.CreateStore(Given.Begin, Cache.Values.Begin);
    B.CreateStore(Given.End, Cache.Values.End);
  }
}

/// The innermost loop whose every iteration loads a pointer that its lanes
/// share and tests it at \p Place, if there is one.
const Loop *BoundsCaches::findLoopOverRows(const BoundsSource &Source,
                                           Instruction &Place) const {
  const auto *Row = dyn_cast_or_null<LoadInst>(Source.HintKey);
  const Loop *L = Loops.getLoopFor(Place.getParent());
  bool IsSuch = Row && Source.IsUniform && L && L->isInnermost() &&
                L->getLoopPreheader() && L->getLoopLatch() &&
                Dominators.dominates(Place.getParent(), L->getLoopLatch()) &&
                !L->isLoopInvariant(Row->getPointerOperand()) &&
                !Source.IsField;
  return IsSuch ? L : nullptr;
}

void BoundsCaches::planTest(BoundsSource &Source, Instruction &Place) {
  if (Source.IsCache && optimizesChecksOf(F) && !Source.IsForHeap)
    Tests.insert({Source.Values.Begin, {Source, {}}})
        .first->second.Places.push_back(&Place);
  // A hint that has failed once would fail again. A fallback follows a query
  // that has tried it, unless that asked a window.
  SmallVector<Instruction *, 1> &Earlier = Hinted[Source.HintKey];
  if (!Source.HintKey || (isInFallback(Place) && !Source.IsField) ||
      any_of(Earlier, [&](Instruction *Test) {
        BasicBlock *Block = Test->getParent();
        return Dominators.dominates(Test, &Place) &&
               (Block == Place.getParent() ||
                Registers.outlasts(Source, *Block));
      }))
    Source.HintKey = nullptr;
  else
    Earlier.push_back(&Place);

  if (const Loop *L = findLoopOverRows(Source, Place)) {
    IRBuilder<> B(&F.getEntryBlock().front());
    Source.NumMisses = Slots.emplace_back(B.CreateAlloca(B.getInt32Ty()));
    B.SetInsertPoint(L->getLoopPreheader()->getTerminator());
    MissStreak(Source).end(B);
  }
}

void BoundsCaches::finish() {
  Dominators.recalculate(F);
  assert(all_of(Slots, isAllocaPromotable) && "a cache has escaped");
  PromoteMemToReg(Slots, Dominators);
}
