//===- Fields.cpp - Loaded pointers that the host knows -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fields.h"
#include "AMDGPU.h"
#include "LinearAddress.h"
#include "Tables.h"
#include "Versioning.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr unsigned MaxFieldDepth = 8;

static bool isWrittenByHost(const GlobalVariable &Variable) {
  return Variable.getAddressSpace() == amdgpu::Global &&
         !Variable.isConstant() && !Variable.hasLocalLinkage() &&
         !Variable.hasHiddenVisibility();
}

std::optional<unsigned> Fields::at(Value *Address, int32_t Further,
                                   unsigned Depth) {
  LinearAddress Place(Address, F.getDataLayout());
  if (!amdgpu::isKernel(F) || !Place.Indices.empty() ||
      !Place.Offset.isSignedIntN(30))
    return std::nullopt;
  abi::Field Wanted = {0, int32_t(Place.Offset.getSExtValue()) + Further, 0, 0};
  Value *Struct = Place.Base->stripPointerCasts();
  auto *Variable = dyn_cast<GlobalVariable>(Struct);
  if (auto *Arg = dyn_cast<Argument>(Struct))
    Wanted.Source = Arg->getArgNo();
  else if (Variable && isWrittenByHost(*Variable))
    Wanted.Source = abi::Field::InVariable;
  else if (std::optional<unsigned> Outer = holding(*Struct, Depth + 1))
    Wanted.Source = F.arg_size() + *Outer;
  else
    return std::nullopt;

  for (auto [Number, Known] : enumerate(Table))
    if (Known.Source == Wanted.Source && Known.Offset == Wanted.Offset &&
        Variables[Number] == Variable)
      return Number;
  if (Table.size() == abi::FieldTable::MaxFields)
    return std::nullopt;
  Table.push_back(Wanted);
  Variables.push_back(Variable);
  return Table.size() - 1;
}

std::optional<unsigned> Fields::holding(Value &Pointer, unsigned Depth) {
  if (Depth >= MaxFieldDepth)
    return std::nullopt;
  if (auto *Load = dyn_cast<LoadInst>(&Pointer))
    return at(Load->getPointerOperand(), 0, Depth);
  if (!isa<FreezeInst>(Pointer) && !joinsVersions(Pointer))
    return std::nullopt;
  SmallVector<std::optional<unsigned>, 2> Numbers;
  for (Value *Version : cast<User>(Pointer).operand_values())
    Numbers.push_back(holding(*Version, Depth + 1));
  return all_equal(Numbers) ? Numbers.front() : std::nullopt;
}

void Fields::finish() {
  for (Instruction &I : instructions(F)) {
    auto *Store = dyn_cast<StoreInst>(&I);
    Type *Ty = Store ? Store->getValueOperand()->getType() : nullptr;
    if (!Ty || !Ty->isPtrOrPtrVectorTy())
      continue;
    int32_t Size = F.getDataLayout().getTypeStoreSize(Ty);
    for (int32_t Offset = 0; Offset < Size; Offset += sizeof(uint64_t))
      if (std::optional<unsigned> Number =
              at(Store->getPointerOperand(), Offset, 0))
        Table[*Number].IsWritten = true;
  }
  if (Table.empty())
    return;

  SmallVector<uint32_t> Words = {uint32_t(Table.size())};
  for (const abi::Field &Each : Table)
    Words.append(
        {Each.Source, uint32_t(Each.Offset), Each.Bias, Each.IsWritten});
  std::string Names;
  for (const GlobalVariable *Variable : Variables)
    if (Variable)
      Names += Variable->getName().str() + '\0';
  exportTable(
      *F.getParent(),
      ConstantStruct::getAnon({ConstantDataArray::get(F.getContext(), Words),
                               ConstantDataArray::getString(
                                   F.getContext(), Names, /*AddNull=*/false)}),
      F.getName() + abi::FieldTable::Suffix);
}
