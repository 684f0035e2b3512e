//===- Designators.cpp - The variable behind an address -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Designators.h"
#include "omptarget-asan/Descriptor.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::fortran;

std::string Designator::withComponents() const {
  std::string Text = Variable->getName().str();
  const auto *Record = dyn_cast_or_null<DICompositeType>(Variable->getType());
  for (uint64_t Bits = Offset.value_or(0) * 8;
       Offset && Record && Record->getTag() == dwarf::DW_TAG_structure_type;) {
    const DIDerivedType *Last = nullptr;
    for (const DINode *Element : Record->getElements())
      if (const auto *Component = dyn_cast<DIDerivedType>(Element);
          Component && Component->getOffsetInBits() <= Bits)
        Last = Component;
    if (!Last)
      break;
    Text += "%" + Last->getName().str();
    Bits -= Last->getOffsetInBits();
    Record = dyn_cast_or_null<DICompositeType>(Last->getBaseType());
  }
  return Text;
}

Designators::Designators(Function &F) : DL(F.getDataLayout()) {
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
      Value *V = Record.getVariableLocationOp(0);
      if (V && Record.isDbgDeclare())
        Declared.try_emplace(V, Record.getVariable());
      else if (V && V->getType()->isIntegerTy() && !isa<UndefValue>(V))
        Bounds[Record.getVariable()] = V;
    }
}

/// The variable of a module or a common block at \p Offset in \p Global.
static std::optional<Designator> findIn(GlobalVariable &Global,
                                        uint64_t Offset) {
  SmallVector<DIGlobalVariableExpression *> Described;
  Global.getDebugInfo(Described);
  std::optional<Designator> Nearest;
  for (DIGlobalVariableExpression *Each : Described) {
    int64_t Begin = 0;
    Each->getExpression()->extractIfOffset(Begin);
    if (uint64_t Rest = Offset - Begin;
        Rest <= Offset && (!Nearest || Rest < Nearest->Offset))
      Nearest = {Each->getVariable(), &Global, Rest};
  }
  return Nearest;
}

/// One step back through the temporaries that Flang passes values and
/// descriptors through.
static Value *sourceOf(Value *V) {
  if (isa<InsertValueInst>(V))
    return FindInsertedValue(V, 0);
  if (isa<LoadInst, ExtractValueInst, GEPOperator, PHINode>(V))
    return cast<User>(V)->getOperand(0);
  if (auto *Select = dyn_cast<SelectInst>(V))
    return Select->getTrueValue();
  if (!isa<AllocaInst>(V))
    return nullptr;
  for (User *U : V->users()) {
    if (auto *Copy = dyn_cast<MemCpyInst>(U); Copy && Copy->getDest() == V)
      return Copy->getSource();
    if (auto *Store = dyn_cast<StoreInst>(U);
        Store && Store->getPointerOperand() == V)
      return Store->getValueOperand();
  }
  return nullptr;
}

std::optional<Designator> Designators::find(Value *Address) const {
  constexpr unsigned MaxSteps = 32;
  APInt Offset(64, 0);
  bool IsInside = true;
  Value *V = Address;
  for (unsigned Step = 0; V && Step < MaxSteps; ++Step, V = sourceOf(V)) {
    std::optional<Designator> Found;
    if (const DIVariable *Variable = Declared.lookup(V))
      Found = {Variable, V, Offset.getZExtValue()};
    else if (auto *Global = dyn_cast<GlobalVariable>(V))
      Found = findIn(*Global, Offset.getZExtValue());
    if (Found && !IsInside)
      Found->Offset.reset();
    if (Found)
      return Found;
    if (auto *GEP = dyn_cast<GEPOperator>(V);
        !GEP || !GEP->accumulateConstantOffset(DL, Offset)) {
      IsInside = false;
      Offset = 0;
    }
  }
  return std::nullopt;
}

static const DICompositeType *asArray(const DIType *Type) {
  return Type && Type->getTag() == dwarf::DW_TAG_array_type
             ? cast<DICompositeType>(Type)
             : nullptr;
}

bool fortran::hasRunTimeBounds(const DIType *Type) {
  const DICompositeType *Array = asArray(Type);
  return Array && any_of(Array->getElements(), [](const DINode *Element) {
           const auto *Range = dyn_cast<DISubrange>(Element);
           return Range &&
                  (!isa_and_present<ConstantInt *>(Range->getCount()) ||
                   isa_and_present<DIVariable *>(Range->getLowerBound()));
         });
}

Value *Designators::createDescriptor(IRBuilderBase &B, const Designator &D,
                                     Value *Data) const {
  const DICompositeType *Array = asArray(D.Variable->getType());
  uint64_t ElementSize = Array->getBaseType()->getSizeInBits() / 8;
  Function &F = *B.GetInsertBlock()->getParent();
  DominatorTree Dominators(F);
  auto IsAtHand = [&](DISubrange::BoundType Bound) {
    const auto *Variable = dyn_cast_if_present<DIVariable *>(Bound);
    Value *V = Bounds.lookup(Variable);
    return !Variable || (V && Dominators.dominates(V, &*B.GetInsertPoint()));
  };
  SmallVector<const DISubrange *> Ranges;
  for (const DINode *Element : Array->getElements()) {
    const auto *Range = dyn_cast<DISubrange>(Element);
    if (!ElementSize || !Range || !IsAtHand(Range->getCount()) ||
        !IsAtHand(Range->getLowerBound()))
      return nullptr;
    Ranges.push_back(Range);
  }

  auto Evaluate = [&](DISubrange::BoundType Bound, Value *Default) -> Value * {
    if (!Bound)
      return Default;
    if (auto *Constant = dyn_cast<ConstantInt *>(Bound))
      return B.getInt64(Constant->getSExtValue());
    if (auto *Variable = dyn_cast<DIVariable *>(Bound))
      return B.CreateSExt(Bounds.lookup(Variable), B.getInt64Ty());
    // DW_OP_push_object_address, DW_OP_plus_uconst N, DW_OP_deref.
    uint64_t Offset = cast<DIExpression *>(Bound)->getElement(2);
    return B.CreateLoad(B.getInt64Ty(),
                        B.CreatePtrAdd(D.Address, B.getInt64(Offset)));
  };
  Value *Stride = B.getInt64(ElementSize);
  SmallVector<Value *> Words = {B.CreatePtrToInt(Data, B.getInt64Ty()), Stride,
                                B.getInt64(uint64_t(Ranges.size()) << 32 |
                                           abi::Descriptor::FlangVersion)};
  for (const DISubrange *Range : Ranges) {
    Value *Extent =
        Evaluate(Range->getCount(), B.getInt64(abi::Descriptor::UnknownExtent));
    Stride = Evaluate(Range->getStride(), Stride);
    Words.append(
        {Evaluate(Range->getLowerBound(), B.getInt64(1)), Extent, Stride});
    Stride = B.CreateMul(Stride, Extent);
  }

  Value *Descriptor =
      IRBuilder<>(&F.front(), F.front().begin())
          .CreateAlloca(ArrayType::get(B.getInt64Ty(), Words.size()));
  for (auto [Index, Word] : enumerate(Words))
    B.CreateStore(Word,
                  B.CreateConstGEP1_64(B.getInt64Ty(), Descriptor, Index));
  return Descriptor;
}
