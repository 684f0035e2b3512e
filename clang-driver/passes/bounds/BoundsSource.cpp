//===- BoundsSource.cpp - What a pointer is compared with -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BoundsSource.h"
#include "AMDGPU.h"
#include "BoundsCaches.h"
#include "UnprovenAccesses.h"
#include "Variables.h"
#include "omptarget-asan/Launch.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace omptarget_asan;

BoundsSource BoundsSource::find(Value *Pointer, Value *Size, FixedBounds &Fixed,
                                BoundsCaches &Caches) {
  const Function &F = Fixed.function();
  Value *Root = findRoot(Pointer);
  BoundsSource Source;
  if (Root && isBoundedBySize(*Root)) {
    Source.Variable = Root;
    Source.Offset = Fixed.offsetFromRoot(Pointer, Root);
  } else if (auto *Arg = dyn_cast_or_null<llvm::Argument>(Root);
             Arg && amdgpu::isKernel(F)) {
    Source.Values = Fixed.of(Arg);
    Source.Argument = Arg->getArgNo() + 1;
  } else if (!Root && optimizesChecksOf(F) && Fixed.covers(Pointer)) {
    Source.Values = Fixed.of(Pointer);
  } else {
    auto *FixedSize = dyn_cast<ConstantInt>(Size);
    Source = Caches.cacheFor(
        Root ? *Root : *getUnderlyingObject(Pointer, /*MaxLookup=*/0),
        FixedSize ? FixedSize->getZExtValue() : 0);
    // The host knows of no such memory.
    if (is_contained({amdgpu::LDS, amdgpu::Private},
                     Pointer->getType()->getPointerAddressSpace()))
      Source.HintKey = nullptr;
  }
  return Source;
}

Value *BoundsSource::createIsOutside(IRBuilderBase &B, Value *Pointer,
                                     Value *Size, Value *Distance) const {
  assert((Variable ? bool(Offset) : Values.Begin && Values.End) && "no bounds");
  Value *Position;
  auto [Begin, End] = Values;
  if (Variable) {
    Position = B.CreateSExt(Offset, B.getInt64Ty());
    Begin = B.getInt64(0);
    End = B.getInt64(*sizeOfVariable(*Variable));
  } else {
    Position = amdgpu::createFlatAddress(B, Pointer);
  }
  if (IsCache) {
    Begin = B.CreateLoad(B.getInt64Ty(), Begin);
    End = B.CreateAdd(B.CreateLoad(B.getInt64Ty(), End), B.getInt64(Bias));
  }

  Value *Last = B.CreateSub(End, Size);
  auto Leaves = [&, Begin = Begin](Value *At) {
    return B.CreateOr(B.CreateICmpULT(At, Begin), B.CreateICmpUGT(At, Last));
  };
  Value *IsOutside = Leaves(Position);
  if (Distance)
    IsOutside = B.CreateOr(IsOutside, Leaves(B.CreateAdd(Position, Distance)));
  // No memory ends in the null page, so a small size cannot make that wrap.
  auto *FixedSize = dyn_cast<ConstantInt>(Size);
  if (Variable || !FixedSize || FixedSize->uge(abi::NullPageSize))
    IsOutside = B.CreateOr(IsOutside, B.CreateICmpUGT(Size, End));
  return IsOutside;
}

BoundsSource BoundsSource::fetchAgain(IRBuilderBase &B) const {
  BoundsSource Fetched = *this;
  if (Argument)
    Fetched.Values = Bounds::loadOfArgument(B, Argument - 1);
  return Fetched;
}

void BoundsSource::remember(IRBuilderBase &B, Bounds Safe) const {
  if (!IsCache)
    return;
  B.CreateStore(Safe.Begin, Values.Begin);
  B.CreateStore(B.CreateSub(Safe.End, B.getInt64(Bias)), Values.End);
}

StringRef BoundsSource::describe() const {
  if (Variable)
    return "a variable's size";
  if (IsCache)
    return IsField ? "a cache that the launch fills" : "a cache";
  return Argument ? "an argument's bounds" : "a choice of bounds";
}
