//===- Tables.cpp - Constants for the hooks and the host ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tables.h"
#include "AMDGPU.h"
#include "Labels.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include <algorithm>

using namespace llvm;
using namespace omptarget_asan;

GlobalVariable *omptarget_asan::createTable(Module &M, Constant *Contents,
                                            const Twine &Name) {
  auto *Table = new GlobalVariable(
      M, Contents->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage,
      Contents, Name, nullptr, GlobalValue::NotThreadLocal, amdgpu::Global);
  Table->setAlignment(Align(8));
  return Table;
}

void omptarget_asan::exportTable(Module &M, Constant *Contents,
                                 const Twine &Name) {
  GlobalVariable *Table = createTable(M, Contents, Name);
  assert(Table->getName() == Name.str() &&
         "the plugin would find another table");
  Table->setLinkage(GlobalValue::ExternalLinkage);
  Table->setVisibility(GlobalValue::ProtectedVisibility);
}

Constant *omptarget_asan::getVariableRecord(Module &M, Value &Object) {
  SourceVariable Variable = describeVariable(Object);
  abi::Variable Header = {Variable.Kind, Variable.Line};
  std::string Bytes(reinterpret_cast<const char *>(&Header), sizeof(Header));
  Bytes += Variable.Name + '\0' + Variable.File + '\0';

  std::string Name = "asan.variable." + utohexstr(xxh3_64bits(Bytes));
  GlobalVariable *Record = M.getNamedGlobal(Name);
  if (!Record)
    Record = createTable(
        M, ConstantDataArray::getString(M.getContext(), Bytes, false), Name);
  return ConstantExpr::getPtrToInt(Record, Type::getInt64Ty(M.getContext()));
}

Constant *omptarget_asan::getLayout(Module &M, ArrayRef<PlacedVariable> Slots,
                                    uint64_t Size) {
  IRBuilder<> B(M.getContext());
  SmallVector<Constant *> Fields = {B.getInt32(Slots.size()), B.getInt32(Size)};
  SmallVector<PlacedVariable> InOrder(Slots);
  sort(InOrder, [](const PlacedVariable &A, const PlacedVariable &B) {
    return A.Offset < B.Offset;
  });
  for (size_t I = 1; I < InOrder.size(); ++I)
    assert(InOrder[I - 1].Offset + InOrder[I - 1].Size <= InOrder[I].Offset &&
           "variables overlap");
  assert((InOrder.empty() ||
          InOrder.back().Offset + InOrder.back().Size <= Size) &&
         "a variable lies beyond the layout");
  for (const PlacedVariable &Slot : InOrder)
    Fields.append({B.getInt32(Slot.Offset), B.getInt32(Slot.Size),
                   getVariableRecord(M, *Slot.Object)});
  return ConstantStruct::getAnon(Fields);
}
