//===- Naming.cpp - Memory in the words of the source ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Naming.h"
#include "mapping/MappingTable.h"
#include "memory/AllocationMap.h"
#include "program/Image.h"
#include "program/types/ItemTypes.h"
#include "report/Symbolizer.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace omptarget_asan;

std::optional<TypedObject> omptarget_asan::typeOf(const VariableInfo &Variable,
                                                  Range Addresses,
                                                  const Image &I,
                                                  const ProgramState &State,
                                                  const StackTrace &Stack) {
  std::optional<Symbolizer::HostPlace> Place =
      State.Symbols.findPlace(I.hostAddress());
  if (!Place)
    return std::nullopt;
  // A header is no unit of its own, but some caller is in one that includes it.
  SmallSetVector<StringRef, 4> Files;
  Files.insert(Variable.Declaration.File);
  for (const StackFrame &Frame : Stack)
    Files.insert(Frame.File);
  for (StringRef File : Files)
    if (std::optional<TypedObject> Object =
            findTypeOf({Variable.Name, Variable.Declaration.Line}, Addresses,
                       Place->Module, File))
      return Object;
  return std::nullopt;
}

static std::optional<TypedObject> typeFromItem(const Allocation &A,
                                               const ProgramState &State) {
  std::optional<Symbolizer::HostPlace> Place =
      State.Symbols.findPlace(A.Created);
  if (!Place)
    return std::nullopt;
  // Clang gives no name to the object of a member function.
  ListItem Item = A.Source;
  bool IsUnnamed = Item.Expression.empty();
  if (IsUnnamed && !A.Created.directive().isFortran())
    Item.Expression = "*this";
  std::optional<TypedObject> Object =
      findTypeOf(Item, A.SourceBase, Place->Module, Place->Offset);
  if (!Object || !Object->IsPointee || Object->Type.isFortran())
    return Object;
  bool HasOneElement = Object->Type.element().size() == A.Object.size() &&
                       A.SourceBase == A.Object.Begin;
  if (IsUnnamed && !HasOneElement && !Item.IsEnclosing)
    return std::nullopt;
  Object->IsSingle |= HasOneElement;
  return Object;
}

/// For what a mapper maps: the type of the pointer that is attached to it.
/// Attachments may form a cycle, and a list of them would give a long name.
static std::optional<TypedObject> typeFromPointer(const Allocation &A,
                                                  const ProgramState &State,
                                                  unsigned MaxDepth = 4) {
  for (const Mapping &M : State.Mappings.all()) {
    auto It = find_if(M.Attachments, [&](const auto &Entry) {
      return Entry.second.DeviceValue == A.SourceBase;
    });
    const Allocation *Holder =
        It == M.Attachments.end() ? nullptr : State.Map.find(M.OnDevice.Begin);
    if (!Holder || !MaxDepth)
      continue;
    std::optional<TypedObject> Outer = typeFromItem(*Holder, State);
    if (!Outer)
      Outer = typeFromPointer(*Holder, State, MaxDepth - 1);
    if (!Outer)
      return std::nullopt;
    if (Holder->Shape)
      Outer->Shape = *Holder->Shape;
    uint64_t Place = M.deviceAddressOf(It->first);
    TypedObject Pointer = Outer->partAt({Place, Place + sizeof(void *)});
    if (Pointer.isPointer())
      return Pointer.dereference(A.SourceBase);
  }
  return std::nullopt;
}

std::optional<TypedObject> omptarget_asan::typeOf(const Allocation &A,
                                                  const ProgramState &State,
                                                  const StackTrace &Stack) {
  using Purpose = Allocation::Purpose;
  if (A.Use == Purpose::Global)
    if (const Image *I = State.Symbols.imageAt(A.Object.Begin))
      return typeOf({abi::Storage::Global, A.Name, A.Declaration}, A.Object, *I,
                    State, Stack);
  if (!is_contained(
          {Purpose::Mapping, Purpose::LinkedGlobal, Purpose::Firstprivate},
          A.Use))
    return std::nullopt;
  const Mapping *M = State.Mappings.findByDevice(A.Object.Begin);
  if (M && M->Origin == Mapping::Source::BasePointer)
    return std::nullopt;
  std::optional<TypedObject> Object = typeFromItem(A, State);
  if (!Object)
    Object = typeFromPointer(A, State);
  if (Object && A.Shape)
    Object->Shape = *A.Shape;
  return Object;
}

std::optional<TypedObject> omptarget_asan::typeOf(const Mapping &M,
                                                  const ProgramState &State) {
  const Allocation *A = State.Map.find(M.OnDevice.Begin);
  if (!A || A->Object.Begin != M.OnDevice.Begin)
    return std::nullopt;
  return typeOf(*A, State);
}

std::string omptarget_asan::itemAt(const Mapping &M, Range Bytes,
                                   const ProgramState &State) {
  std::string Item;
  if (std::optional<TypedObject> Object = typeOf(M, State))
    Item = Object->itemAt(
        {M.deviceAddressOf(Bytes.Begin), M.deviceAddressOf(Bytes.End)});
  return Item.empty() ? M.Item.Name.str() : Item;
}
