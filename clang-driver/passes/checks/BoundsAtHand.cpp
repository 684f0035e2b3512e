//===- BoundsAtHand.cpp - What a function knows of its pointers -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BoundsAtHand.h"
#include "AMDGPU.h"
#include "Accesses.h"
#include "Provenance.h"
#include "Variables.h"
#include "omptarget-asan/Hooks.h"
#include "omptarget-asan/Launch.h"
#include "omptarget-asan/Shadow.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace omptarget_asan;

/// Computed from the indices, because taking a stack variable's address would
/// keep it out of registers.
Value *BoundsAtHand::offsetFromRoot(Value *Pointer, Value *Root) {
  IRBuilder<> B(F.getContext());
  if (Pointer == Root)
    return B.getInt64(0);
  if (Value *Known = Offsets.lookup(Pointer))
    return Known;

  if (auto *I = dyn_cast<Instruction>(Pointer))
    B.SetInsertPoint(I);

  if (auto *Phi = dyn_cast<PHINode>(Pointer)) {
    PHINode *Offset = B.CreatePHI(B.getInt64Ty(), Phi->getNumIncomingValues());
    Offsets[Pointer] = Offset;
    for (unsigned I = 0; I < Phi->getNumIncomingValues(); ++I)
      Offset->addIncoming(offsetFromRoot(Phi->getIncomingValue(I), Root),
                          Phi->getIncomingBlock(I));
    return Offset;
  }

  Value *Offset;
  if (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
    Value *Step =
        emitGEPOffset(&B, F.getDataLayout(), GEP, /*NoAssumptions=*/true);
    Offset = B.CreateAdd(offsetFromRoot(GEP->getPointerOperand(), Root),
                         B.CreateSExt(Step, B.getInt64Ty()));
  } else if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(Pointer)) {
    Offset = offsetFromRoot(Cast->getPointerOperand(), Root);
  } else if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
    Value *IfTrue = offsetFromRoot(Select->getTrueValue(), Root);
    Offset = B.CreateSelect(Select->getCondition(), IfTrue,
                            offsetFromRoot(Select->getFalseValue(), Root));
  } else {
    // Such as llvm.ptrmask, or a call that returns its argument.
    if (auto *I = dyn_cast<Instruction>(Pointer))
      B.SetInsertPoint(I->getNextNode());
    Value *Address = amdgpu::createFlatAddress(B, Pointer);
    Offset = B.CreateSub(Address, amdgpu::createFlatAddress(B, Root));
  }
  return Offsets[Pointer] = Offset;
}

Value *BoundsAtHand::shadowPointer() {
  IRBuilder<> B(Body);
  if (!Shadow)
    Shadow = amdgpu::createImplicitArgumentLoad(
        B, B.getPtrTy(amdgpu::Constant),
        abi::Launch::Offset + offsetof(abi::Launch, Shadow));
  return Shadow;
}

/// NoMemory; but AllMemory where checks are off, so that no cache is ever empty
/// when there is no shadow to fill it from.
Bounds BoundsAtHand::unknownBounds() {
  static_assert(abi::NoMemory.End == abi::AllMemory.End);
  IRBuilder<> B(Body);
  return {B.CreateSelect(B.CreateIsNull(shadowPointer()),
                         B.getInt64(abi::AllMemory.Begin),
                         B.getInt64(abi::NoMemory.Begin)),
          B.getInt64(abi::NoMemory.End)};
}

bool BoundsAtHand::hasFixedBounds(const Value *Pointer) const {
  SmallVector<const Value *, 2> Roots;
  getUnderlyingObjects(Pointer, Roots, nullptr, /*MaxLookup=*/0);
  return all_of(Roots, [&](const Value *Root) {
    return (isa<Argument>(Root) && amdgpu::isKernel(F)) ||
           isAlwaysUsable(*Root) || isa<ConstantData>(Root);
  });
}

/// Loads the abi::Range at \p Offset in the implicit arguments.
static Bounds loadBounds(IRBuilderBase &B, uint64_t Offset) {
  auto Load = [&](uint64_t Part) {
    return amdgpu::createImplicitArgumentLoad(B, B.getInt64Ty(), Offset + Part);
  };
  return {Load(offsetof(abi::Range, Begin)), Load(offsetof(abi::Range, End))};
}

static Bounds loadBoundsOfArgument(IRBuilderBase &B, unsigned Number) {
  return loadBounds(B, abi::ArgumentInfo::Offset +
                           Number * sizeof(abi::ArgumentInfo) +
                           offsetof(abi::ArgumentInfo, Safe));
}

Bounds BoundsAtHand::boundsOfRoot(Value &Root) {
  auto *Alloca = dyn_cast<AllocaInst>(&Root);
  IRBuilder<> B(Alloca && !Alloca->isStaticAlloca() ? Alloca->getNextNode()
                                                    : Body);
  if (std::optional<uint64_t> Size = sizeOfVariable(Root)) {
    Value *Begin = amdgpu::createFlatAddress(B, &Root);
    return {Begin, B.CreateAdd(Begin, B.getInt64(*Size))};
  }
  if (auto *Arg = dyn_cast<Argument>(&Root))
    return loadBoundsOfArgument(B, Arg->getArgNo());
  return unknownBounds();
}

Bounds BoundsAtHand::fixedBoundsOf(Value *Pointer) {
  Value *Origin = findRoot(Pointer);
  if (!Origin)
    Origin = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  if (auto It = Fixed.find(Origin); It != Fixed.end())
    return It->second;

  if (auto *Phi = dyn_cast<PHINode>(Origin)) {
    IRBuilder<> B(Phi);
    PHINode *Begin = B.CreatePHI(B.getInt64Ty(), Phi->getNumIncomingValues());
    PHINode *End = B.CreatePHI(B.getInt64Ty(), Phi->getNumIncomingValues());
    Fixed[Phi] = {Begin, End};
    for (Use &Incoming : Phi->incoming_values()) {
      Bounds Part = fixedBoundsOf(Incoming);
      Begin->addIncoming(Part.Begin, Phi->getIncomingBlock(Incoming));
      End->addIncoming(Part.End, Phi->getIncomingBlock(Incoming));
    }
    return {Begin, End};
  }

  Bounds Result;
  if (auto *Select = dyn_cast<SelectInst>(Origin)) {
    Bounds IfTrue = fixedBoundsOf(Select->getTrueValue());
    Bounds IfFalse = fixedBoundsOf(Select->getFalseValue());
    IRBuilder<> B(Select);
    Result = {
        B.CreateSelect(Select->getCondition(), IfTrue.Begin, IfFalse.Begin),
        B.CreateSelect(Select->getCondition(), IfTrue.End, IfFalse.End)};
  } else {
    Result = boundsOfRoot(*Origin);
  }
  return Fixed[Origin] = Result;
}

BoundsSource BoundsAtHand::createCache(uint64_t Bias) {
  IRBuilder<> B(&F.getEntryBlock().front());
  auto Create = [&] {
    return Slots.emplace_back(B.CreateAlloca(B.getInt64Ty()));
  };
  BoundsSource Cache;
  Cache.Values = {Create(), Create()};
  Cache.IsCache = true;
  Cache.Bias = Bias;
  B.SetInsertPoint(Body);
  remember(B, Cache, unknownBounds());
  return Cache;
}

/// The bounds of whichever of \p Roots holds \p Pointer, else of the first.
Bounds BoundsAtHand::chooseAmong(IRBuilderBase &B, Value *Pointer,
                                 ArrayRef<Value *> Roots) {
  Bounds Chosen = fixedBoundsOf(Roots.front());
  for (Value *Root : Roots.drop_front()) {
    auto [Begin, End] = fixedBoundsOf(Root);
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

/// Fills an empty \p Cache with the shadow's hint for the first lane's
/// \p Pointer, which takes only scalar instructions.
void BoundsAtHand::tryHint(Value &Pointer, Instruction &Place,
                           const BoundsSource &Cache) {
  namespace shadow = abi::shadow;
  if (isa<Constant, AllocaInst>(Pointer) ||
      is_contained({amdgpu::LDS, amdgpu::Private},
                   Pointer.getType()->getPointerAddressSpace()))
    return;
  IRBuilder<> B(&Place);
  Value *IsEmpty =
      B.CreateICmpEQ(B.CreateLoad(B.getInt64Ty(), Cache.Values.Begin),
                     B.getInt64(Cache.IsField ? abi::UnknownField.Begin
                                              : abi::NoMemory.Begin));
  B.SetInsertPoint(SplitBlockAndInsertIfThen(amdgpu::createAnyLane(B, IsEmpty),
                                             &Place, /*Unreachable=*/false));

  // As in shadow::hintOffset().
  Value *Key =
      amdgpu::createFirstLane(B, B.CreatePtrToInt(&Pointer, B.getInt32Ty()));
  Value *Index = B.CreateLShr(B.CreateMul(Key, B.getInt32(shadow::HintFactor)),
                              32 - shadow::HintBits);
  Value *Offset = B.CreateMul(Index, B.getInt32(sizeof(abi::Range)));
  Value *Hint = B.CreateAlignedLoad(
      FixedVectorType::get(B.getInt64Ty(), 2),
      B.CreatePtrAdd(
          B.CreatePtrAdd(shadowPointer(), B.CreateZExt(Offset, B.getInt64Ty())),
          B.getInt64(shadow::HintsOffset)),
      Align(sizeof(abi::Range)));
  remember(B, Cache,
           {B.CreateExtractElement(Hint, uint64_t(0)),
            B.CreateExtractElement(Hint, 1)});
}

BoundsSource BoundsAtHand::cacheForField(unsigned Number, uint64_t Bias) {
  auto [It, IsNew] = FieldCaches.try_emplace(Number);
  BoundsSource &Cache = It->second;
  if (!IsNew)
    return Cache;
  Cache = createCache(Bias < abi::NullPageSize ? Bias : 0);
  Cache.IsField = true;
  Loaded.setBias(Number, Cache.Bias);
  IRBuilder<> B(Body);
  Bounds Given =
      loadBounds(B, abi::FieldTable::offsetOfBounds(F.arg_size(), Number));
  // Not by remember(), because the host has subtracted the bias already.
  B.CreateStore(Given.Begin, Cache.Values.Begin);
  B.CreateStore(Given.End, Cache.Values.End);
  return Cache;
}

BoundsSource BoundsAtHand::cacheFor(Value &Origin, uint64_t Bias) {
  if (std::optional<unsigned> Number =
          optimizesChecksOf(F) ? Loaded.holding(Origin) : std::nullopt)
    return Origins[&Origin] = cacheForField(*Number, Bias);
  // Loads from one place probably give one pointer.
  auto *Load = dyn_cast<LoadInst>(&Origin);
  auto [It, IsNew] = Caches.try_emplace(
      {Load ? Load->getPointerOperand() : &Origin, Load != nullptr});
  if (IsNew)
    It->second = createCache(Bias);
  Origins.insert({&Origin, It->second});
  return It->second;
}

BoundsSource BoundsAtHand::sourceOf(Value *Pointer, Value *Size) {
  Value *Root = findRoot(Pointer);
  BoundsSource Source;
  if (Root && isJudgedBySize(*Root)) {
    Source.Variable = Root;
    Source.Offset = offsetFromRoot(Pointer, Root);
  } else if (auto *Arg = dyn_cast_or_null<Argument>(Root);
             Arg && amdgpu::isKernel(F)) {
    Source.Values = fixedBoundsOf(Arg);
    Source.Argument = Arg->getArgNo() + 1;
  } else if (!Root && optimizesChecksOf(F) && hasFixedBounds(Pointer)) {
    Source.Values = fixedBoundsOf(Pointer);
  } else {
    auto *FixedSize = dyn_cast<ConstantInt>(Size);
    Source =
        cacheFor(Root ? *Root : *getUnderlyingObject(Pointer, /*MaxLookup=*/0),
                 FixedSize ? FixedSize->getZExtValue() : 0);
  }
  return Source;
}

/// A wave often makes one pass over its code, so even one miss would be dear.
void BoundsAtHand::fillCaches() {
  struct Guess {
    Value *Pointer;
    Instruction *Place;
    BoundsSource Cache;
  };
  SmallVector<Guess, 0> Guesses;
  DominatorTree Dominators(F);
  for (const auto &[Origin, Cache] : Origins) {
    auto *I = dyn_cast<Instruction>(Origin);
    auto *Phi = dyn_cast<PHINode>(Origin);
    auto IsBackEdge = [&](BasicBlock *From) {
      return Dominators.dominates(Phi->getParent(), From);
    };
    auto Precedes = [&, &Own = Cache](const auto &Other) {
      return Other.second.Values.Begin == Own.Values.Begin &&
             Other.first != I && Dominators.dominates(Other.first, I);
    };
    if (Cache.IsField && any_of(Origins, Precedes))
      continue;
    if (!Phi || none_of(Phi->blocks(), IsBackEdge)) {
      Guesses.push_back(
          {Origin, I ? &**I->getInsertionPointAfterDef() : Body, Cache});
      continue;
    }
    // A pointer that is followed mostly stays in the object where it began.
    for (auto [First, From] : zip(Phi->incoming_values(), Phi->blocks()))
      if (!IsBackEdge(From) && !isa<ConstantData>(First))
        Guesses.push_back({First, From->getTerminator(), Cache});
  }

  Loaded.finish();
  Provenance Sources(F);
  for (const auto &[Pointer, Place, Cache] : Guesses) {
    IRBuilder<> B(Place);
    if (SmallVector<Value *> Roots = Sources.guessRoots(Pointer);
        !Roots.empty())
      remember(B, Cache, chooseAmong(B, Pointer, Roots));
    else
      tryHint(*Pointer, *Place, Cache);
  }
}

Value *BoundsAtHand::createIsOutside(IRBuilderBase &B,
                                     const BoundsSource &Source, Value *Pointer,
                                     Value *Size) {
  Value *Position = Source.Offset;
  auto [Begin, End] = Source.Values;
  if (Source.Variable) {
    Begin = B.getInt64(0);
    End = B.getInt64(*sizeOfVariable(*Source.Variable));
  } else {
    Position = amdgpu::createFlatAddress(B, Pointer);
  }
  if (Source.IsCache) {
    Begin = B.CreateLoad(B.getInt64Ty(), Begin);
    End =
        B.CreateAdd(B.CreateLoad(B.getInt64Ty(), End), B.getInt64(Source.Bias));
  }

  Value *IsOutside =
      B.CreateOr(B.CreateICmpULT(Position, Begin),
                 B.CreateICmpUGT(Position, B.CreateSub(End, Size)));
  // No memory ends in the null page, so a small size cannot make that wrap.
  auto *FixedSize = dyn_cast<ConstantInt>(Size);
  if (Source.Variable || !FixedSize || FixedSize->uge(abi::NullPageSize))
    IsOutside = B.CreateOr(IsOutside, B.CreateICmpUGT(Size, End));
  return IsOutside;
}

BoundsSource BoundsAtHand::fetchAgain(IRBuilderBase &B, BoundsSource Source) {
  if (Source.Argument)
    Source.Values = loadBoundsOfArgument(B, Source.Argument - 1);
  return Source;
}

void BoundsAtHand::remember(IRBuilderBase &B, const BoundsSource &Source,
                            Bounds Safe) {
  if (!Source.IsCache)
    return;
  B.CreateStore(Safe.Begin, Source.Values.Begin);
  B.CreateStore(B.CreateSub(Safe.End, B.getInt64(Source.Bias)),
                Source.Values.End);
}

void BoundsAtHand::finish() {
  DominatorTree Dominators(F);
  PromoteMemToReg(Slots, Dominators);
}
