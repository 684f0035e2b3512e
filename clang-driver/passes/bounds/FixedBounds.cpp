//===- FixedBounds.cpp - Bounds that hold for a whole call ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FixedBounds.h"
#include "AMDGPU.h"
#include "Accesses.h"
#include "Variables.h"
#include "omptarget-asan/Launch.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace omptarget_asan;

/// Computed from the indices, because taking a stack variable's address would
/// keep it out of registers. It is as wide as the pointer's own indices.
Value *FixedBounds::offsetFromRoot(Value *Pointer, Value *Root) {
  IRBuilder<> B(F.getContext());
  Type *Ty = F.getDataLayout().getIndexType(Pointer->getType());
  if (Pointer == Root)
    return Constant::getNullValue(Ty);
  if (Value *Offset = Offsets.lookup(Pointer))
    return Offset;

  if (auto *I = dyn_cast<Instruction>(Pointer))
    B.SetInsertPoint(I);

  if (auto *Phi = dyn_cast<PHINode>(Pointer)) {
    PHINode *Offset = B.CreatePHI(Ty, Phi->getNumIncomingValues());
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
    Offset = B.CreateAdd(offsetFromRoot(GEP->getPointerOperand(), Root), Step);
  } else if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(Pointer)) {
    Offset = B.CreateSExtOrTrunc(
        offsetFromRoot(Cast->getPointerOperand(), Root), Ty);
  } else if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
    Value *IfTrue = offsetFromRoot(Select->getTrueValue(), Root);
    Offset = B.CreateSelect(Select->getCondition(), IfTrue,
                            offsetFromRoot(Select->getFalseValue(), Root));
  } else {
    // Such as llvm.ptrmask, or a call that returns its argument.
    if (auto *I = dyn_cast<Instruction>(Pointer))
      B.SetInsertPoint(I->getNextNode());
    Value *Address = amdgpu::createFlatAddress(B, Pointer);
    Offset = B.CreateTrunc(
        B.CreateSub(Address, amdgpu::createFlatAddress(B, Root)), Ty);
  }
  return Offsets[Pointer] = Offset;
}

Value *FixedBounds::shadowPointer() {
  IRBuilder<> B(Body);
  if (!Shadow)
    Shadow = amdgpu::createImplicitArgumentLoad(
        B, B.getPtrTy(amdgpu::Constant),
        abi::Launch::Offset + offsetof(abi::Launch, Shadow));
  return Shadow;
}

/// Empty, as it ends before it begins. But it is AllMemory where checks are
/// off, so that no cache is ever empty when there is no shadow to fill it from.
Bounds FixedBounds::unknown() {
  static_assert(abi::AllMemory.Begin == 0 && abi::AllMemory.End == UINT64_MAX);
  IRBuilder<> B(Body);
  Value *Begin = B.CreatePtrToInt(shadowPointer(), B.getInt64Ty());
  return {Begin, B.CreateSub(Begin, B.getInt64(1))};
}

bool FixedBounds::covers(const Value *Pointer) const {
  SmallVector<const Value *, 2> Roots;
  getUnderlyingObjects(Pointer, Roots, nullptr, /*MaxLookup=*/0);
  return all_of(Roots, [&](const Value *Root) {
    return (isa<Argument>(Root) && amdgpu::isKernel(F)) ||
           isAlwaysUsable(*Root) || isa<ConstantData>(Root);
  });
}

Bounds Bounds::load(IRBuilderBase &B, uint64_t Offset) {
  auto Load = [&](uint64_t Part) {
    return amdgpu::createImplicitArgumentLoad(B, B.getInt64Ty(), Offset + Part);
  };
  return {Load(offsetof(abi::Range, Begin)), Load(offsetof(abi::Range, End))};
}

Bounds Bounds::loadOfArgument(IRBuilderBase &B, unsigned Number) {
  return load(B, abi::ArgumentInfo::Offset +
                     Number * sizeof(abi::ArgumentInfo) +
                     offsetof(abi::ArgumentInfo, Safe));
}

Bounds FixedBounds::ofRoot(Value &Root) {
  auto *Alloca = dyn_cast<AllocaInst>(&Root);
  IRBuilder<> B(Alloca && !Alloca->isStaticAlloca() ? Alloca->getNextNode()
                                                    : Body);
  if (std::optional<uint64_t> Size = sizeOfVariable(Root)) {
    Value *Begin = amdgpu::createFlatAddress(B, &Root);
    return {Begin, B.CreateAdd(Begin, B.getInt64(*Size))};
  }
  assert((!isa<Argument>(Root) || amdgpu::isKernel(F)) &&
         "only a kernel is given bounds");
  if (auto *Arg = dyn_cast<Argument>(&Root))
    return Bounds::loadOfArgument(B, Arg->getArgNo());
  return unknown();
}

Bounds FixedBounds::of(Value *Pointer) {
  Value *Origin = findRoot(Pointer);
  if (!Origin)
    Origin = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  if (auto It = Known.find(Origin); It != Known.end())
    return It->second;

  if (auto *Phi = dyn_cast<PHINode>(Origin)) {
    IRBuilder<> B(Phi);
    PHINode *Begin = B.CreatePHI(B.getInt64Ty(), Phi->getNumIncomingValues());
    PHINode *End = B.CreatePHI(B.getInt64Ty(), Phi->getNumIncomingValues());
    Known[Phi] = {Begin, End};
    for (Use &Incoming : Phi->incoming_values()) {
      Bounds Part = of(Incoming);
      Begin->addIncoming(Part.Begin, Phi->getIncomingBlock(Incoming));
      End->addIncoming(Part.End, Phi->getIncomingBlock(Incoming));
    }
    return {Begin, End};
  }

  Bounds Result;
  if (auto *Select = dyn_cast<SelectInst>(Origin)) {
    Bounds IfTrue = of(Select->getTrueValue());
    Bounds IfFalse = of(Select->getFalseValue());
    IRBuilder<> B(Select);
    Result = {
        B.CreateSelect(Select->getCondition(), IfTrue.Begin, IfFalse.Begin),
        B.CreateSelect(Select->getCondition(), IfTrue.End, IfFalse.End)};
  } else {
    Result = ofRoot(*Origin);
  }
  return Known[Origin] = Result;
}
