//===- Objects.cpp - Describes memory for a report ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Objects.h"
#include "mapping/MappingTable.h"
#include "memory/AllocationMap.h"
#include "program/Image.h"
#include "report/HostMemory.h"
#include "report/Naming.h"
#include "report/Symbolizer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace omptarget_asan;
using Purpose = Allocation::Purpose;

std::optional<PastEvent> omptarget_asan::describe(const Event &E,
                                                  Symbolizer &Symbols) {
  if (!E)
    return std::nullopt;
  return PastEvent{E.directive(), E.thread(), Symbols.hostStack(E)};
}

static MemoryObject::Type kindOf(Purpose Use) {
  switch (Use) {
  case Purpose::Mapping:
  case Purpose::LinkedGlobal:
    return MemoryObject::DeviceCopy;
  case Purpose::Firstprivate:
    return MemoryObject::Firstprivate;
  case Purpose::Explicit:
    return MemoryObject::Explicit;
  case Purpose::Global:
    return MemoryObject::Global;
  case Purpose::Runtime:
    return MemoryObject::RuntimeBuffer;
  case Purpose::ImageData:
    return MemoryObject::ImageData;
  case Purpose::ImageCode:
    return MemoryObject::ImageCode;
  case Purpose::DeviceHeap:
    return MemoryObject::DeviceHeap;
  case Purpose::Foreign:
    return MemoryObject::Foreign;
  }
  llvm_unreachable("unknown purpose");
}

MemoryObject omptarget_asan::describe(const Allocation &A,
                                      Symbolizer &Symbols) {
  return {kindOf(A.Use),
          A.Object,
          A.Name,
          A.Declaration,
          A.MapType,
          describe(A.Created, Symbols),
          A.IsFreed ? describe(A.Released, Symbols) : std::nullopt};
}

MemoryObject omptarget_asan::describe(const Allocation &A,
                                      const ProgramState &State) {
  constexpr size_t MaxMembers = 8;
  MemoryObject Result = describe(A, State.Symbols);
  const Mapping *M = State.Mappings.findByDevice(A.Object.Begin);
  // Clang leaves pointer members out of a struct's name, and a mapper has its
  // own name for it.
  bool IsWellNamed = A.Source.IsEnclosing ? M && M->Attachments.empty()
                                          : A.Name == A.Source.Expression;
  if (!M || M->Origin != Mapping::Source::Clause ||
      (IsWellNamed && !A.Name.empty()))
    return Result;
  // If only pointer members are mapped, Clang makes their struct `alloc`.
  if (A.Source.IsEnclosing && M->Item.Clause.type() == "alloc" &&
      !M->Attachments.empty())
    Result.MapType = M->Attachments.begin()->second.Item.Clause.type();
  std::optional<TypedObject> Object = typeOf(A, State);
  if (!Object)
    return Result;

  SmallVector<std::string> Names;
  if (M->Members.size() <= MaxMembers && none_of(M->Members, [&](Range Member) {
        return Member.size() == M->Host.size();
      }))
    for (Range Member : M->Members)
      if (std::string Name = itemAt(*M, Member, State);
          !is_contained(Names, Name))
        Names.push_back(Name);
  if (Names.empty())
    Names = {Object->IsSingle ? Object->partAt(A.Object).Expression
                              : Object->itemAt(A.Object)};
  Result.Contents = join(Names, ", ");
  return Result;
}

MemoryObject omptarget_asan::describe(const Mapping &M,
                                      const ProgramState &State) {
  if (const Allocation *A = State.Map.find(M.OnDevice.Begin);
      A && !A->MapType.empty() &&
      State.Mappings.findByDevice(M.OnDevice.Begin) == &M)
    return describe(*A, State);
  bool HasClause = M.Item.Kind != DirectiveKind::Routine;
  return {MemoryObject::DeviceCopy,
          M.OnDevice,
          M.Item.Name,
          {},
          HasClause ? M.Item.Clause.type() : "",
          describe(M.Created, State.Symbols),
          describe(M.Removed, State.Symbols)};
}

MemoryObject omptarget_asan::describe(const HostObject &Object,
                                      Symbolizer &Symbols) {
  MemoryObject Result{Object.Kind, Object.Addresses, Object.Name};
  Result.Created = describe(Object.Allocated, Symbols);
  Result.Released = describe(Object.Freed, Symbols);
  return Result;
}

MemoryObject omptarget_asan::describe(const VariableInfo &Variable,
                                      Range Addresses) {
  return {Variable.Kind == abi::Storage::Global   ? MemoryObject::Global
          : Variable.Kind == abi::Storage::Shared ? MemoryObject::TeamShared
                                                  : MemoryObject::Private,
          Addresses, Variable.Name, Variable.Declaration};
}
