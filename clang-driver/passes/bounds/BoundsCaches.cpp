//===- BoundsCaches.cpp - Bounds that the check hook refills --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BoundsCaches.h"
#include "AMDGPU.h"
#include "Provenance.h"
#include "UnprovenAccesses.h"
#include "omptarget-asan/Launch.h"
#include "omptarget-asan/Shadow.h"
#include "llvm/IR/Dominators.h"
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

/// Fills an empty \p Cache with the shadow's hint for the first lane's
/// \p Pointer, which takes only scalar instructions.
void BoundsCaches::tryHint(Value &Pointer, Instruction &Place,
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
      B.CreatePtrAdd(B.CreatePtrAdd(Fixed.shadowPointer(),
                                    B.CreateZExt(Offset, B.getInt64Ty())),
                     B.getInt64(shadow::HintsOffset)),
      Align(sizeof(abi::Range)));
  Cache.remember(B, {B.CreateExtractElement(Hint, uint64_t(0)),
                     B.CreateExtractElement(Hint, 1)});
}

BoundsSource BoundsCaches::cacheForField(unsigned Number, uint64_t Bias) {
  auto [It, IsNew] = FieldCaches.try_emplace(Number);
  BoundsSource &Cache = It->second;
  if (!IsNew)
    return Cache;
  Cache = createCache(Bias < abi::NullPageSize ? Bias : 0);
  Cache.IsField = true;
  Loaded.setBias(Number, Cache.Bias);
  IRBuilder<> B(Fixed.body());
  Bounds Given =
      Bounds::load(B, abi::FieldTable::offsetOfBounds(F.arg_size(), Number));
  // Not by remember(), because the host has subtracted the bias already.
  B.CreateStore(Given.Begin, Cache.Values.Begin);
  B.CreateStore(Given.End, Cache.Values.End);
  return Cache;
}

BoundsSource BoundsCaches::cacheFor(Value &Origin, uint64_t Bias) {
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

/// A wave often makes one pass over its code, so even one miss would be dear.
void BoundsCaches::fill() {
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

  Loaded.finish();
  Provenance Sources(F);
  for (const auto &[Pointer, Place, Cache] : Guesses) {
    IRBuilder<> B(Place);
    if (SmallVector<Value *> Roots = Sources.guessRoots(Pointer);
        !Roots.empty())
      Cache.remember(B, chooseAmong(B, Pointer, Roots));
    else
      tryHint(*Pointer, *Place, Cache);
  }
}

void BoundsCaches::finish() {
  DominatorTree Dominators(F);
  assert(all_of(Slots, isAllocaPromotable) && "a cache has escaped");
  PromoteMemToReg(Slots, Dominators);
}
