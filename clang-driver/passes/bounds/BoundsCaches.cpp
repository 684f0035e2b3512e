//===- BoundsCaches.cpp - Bounds that the check hook refills --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BoundsCaches.h"
#include "AMDGPU.h"
#include "HookCalls.h"
#include "LinearAddress.h"
#include "Provenance.h"
#include "UnprovenAccesses.h"
#include "Versioning.h"
#include "omptarget-asan/Launch.h"
#include "omptarget-asan/Shadow.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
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

/// Whether lanes are likely to have different values of \p Pointer, even if
/// they cannot be proved to have one.
static bool isLikelyPerLane(Value &Pointer) {
  if (auto *Phi = dyn_cast<PHINode>(&Pointer))
    return !joinsVersions(*Phi) ||
           any_of(Phi->incoming_values(),
                  [](Value *Version) { return isLikelyPerLane(*Version); });
  auto *Load = dyn_cast<LoadInst>(&Pointer);
  return Load &&
         !LinearAddress(Load->getPointerOperand(), Load->getDataLayout())
              .Indices.empty();
}

void BoundsCaches::takeHint(IRBuilderBase &B, const BoundsSource &Cache) {
  namespace shadow = abi::shadow;
  // As in shadow::hintOffset(). The first lane's takes no vector memory.
  Value *Key = B.CreatePtrToInt(Cache.HintKey, B.getInt32Ty());
  if (Cache.SharesHint)
    Key = amdgpu::createFirstLane(B, Key);
  Value *Index = B.CreateLShr(B.CreateMul(Key, B.getInt32(shadow::HintFactor)),
                              32 - shadow::HintBits);
  Value *Offset = B.CreateMul(Index, B.getInt32(sizeof(abi::Range)));
  Value *Hint = B.CreateAlignedLoad(
      FixedVectorType::get(B.getInt64Ty(), 2),
      B.CreatePtrAdd(B.CreatePtrAdd(Fixed.shadowPointer(),
                                    B.CreateZExt(Offset, B.getInt64Ty())),
                     B.getInt64(shadow::HintsOffset)),
      Align(sizeof(abi::Range)));
  Cache.remember(B, {B.CreateExtractElement(Hint, uint64_t(0)),
                     B.CreateExtractElement(Hint, 1)});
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

BoundsSource BoundsCaches::cacheFor(Value &Origin, uint64_t Bias) {
  bool Optimizes = optimizesChecksOf(F);
  BoundsSource Cache;
  if (std::optional<unsigned> Number =
          Optimizes ? Loaded.holding(Origin) : std::nullopt) {
    Cache = cacheForField(*Number, Bias);
  } else {
    // Loads from one place probably give one pointer.
    auto *Load = dyn_cast<LoadInst>(&Origin);
    auto [It, IsNew] = Caches.try_emplace(
        {Load ? Load->getPointerOperand() : &Origin, Load != nullptr});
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
      takeHint(B, First);
    }
  }
  for (const auto &[Cache, Places] : make_second_range(Tests))
    keepScalar(Cache, Places);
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
    else if (outlasts(Cache, *Place->getParent()))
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

/// Has \p Cache hold before each of \p Ends what it held before \p Start.
static void restore(const BoundsSource &Cache, Instruction &Start,
                    ArrayRef<Instruction *> Ends) {
  for (Value *Slot : {Cache.Values.Begin, Cache.Values.End}) {
    IRBuilder<> B(&Start);
    Value *Before = B.CreateLoad(B.getInt64Ty(), Slot);
    for (Instruction *End : Ends)
      IRBuilder<>(End).CreateStore(Before, Slot);
  }
}

bool BoundsCaches::outlasts(const BoundsSource &Cache,
                            const BasicBlock &Block) const {
  const Loop *L = Loops.getLoopFor(&Block);
  return !Cache.IsField || (L && L->getLoopLatch() &&
                            Dominators.dominates(&Block, L->getLoopLatch()));
}

bool BoundsCaches::isForgottenAfter(const BoundsSource &Cache, const Loop &L) {
  // Those that share out iterations are seldom entered twice.
  constexpr unsigned WorksharingDepth = 2;
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  return L.isLoopSimplifyForm() &&
         (Cache.IsField || (L.getLoopDepth() <= WorksharingDepth &&
                            any_of(Exiting, [&](BasicBlock *Block) {
                              return Uniformity.hasDivergentTerminator(*Block);
                            })));
}

/// A value that only some lanes have changed needs vector registers.
void BoundsCaches::keepScalar(const BoundsSource &Cache,
                              ArrayRef<Instruction *> Places) {
  MapVector<BasicBlock *, std::pair<Instruction *, Instruction *>> Spans;
  SetVector<const Loop *> Around;
  for (Instruction *Place : Places) {
    BasicBlock *Block = Place->getParent();
    if (outlasts(Cache, *Block)) {
      for (Loop *L = Loops.getLoopFor(Block); L; L = L->getParentLoop())
        Around.insert(L);
      continue;
    }
    auto &[First, Last] = Spans.insert({Block, {Place, Place}}).first->second;
    First = Place->comesBefore(First) ? Place : First;
    Last = Last->comesBefore(Place) ? Place : Last;
  }
  for (auto [First, Last] : make_second_range(Spans))
    restore(Cache, *First, Last->getNextNode());
  for (const Loop *L : reverse(Around)) {
    if (!isForgottenAfter(Cache, *L))
      continue;
    SmallVector<BasicBlock *> Exits;
    L->getUniqueExitBlocks(Exits);
    restore(Cache, *L->getLoopPreheader()->getTerminator(),
            map_to_vector(Exits, [](BasicBlock *Exit) {
              return &*Exit->getFirstInsertionPt();
            }));
  }
}

void BoundsCaches::planTest(BoundsSource &Source, Instruction &Place) {
  if (Source.IsCache && Source.IsUniform && !Source.IsForHeap)
    Tests.insert({Source.Values.Begin, {Source, {}}})
        .first->second.Places.push_back(&Place);
  // A hint that has failed once would fail again. A fallback follows a query
  // that has tried it, unless that asked a window.
  SmallVector<Instruction *, 1> &Earlier = Hinted[Source.HintKey];
  if (!Source.HintKey || (isInFallback(Place) && !Source.IsField) ||
      any_of(Earlier, [&](Instruction *Test) {
        BasicBlock *Block = Test->getParent();
        return Dominators.dominates(Test, &Place) &&
               (Block == Place.getParent() || outlasts(Source, *Block));
      }))
    Source.HintKey = nullptr;
  else
    Earlier.push_back(&Place);
}

void BoundsCaches::finish() {
  Dominators.recalculate(F);
  assert(all_of(Slots, isAllocaPromotable) && "a cache has escaped");
  PromoteMemToReg(Slots, Dominators);
}
