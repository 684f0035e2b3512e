//===- PointerOrigin.cpp - Finds the missing map clause -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PointerOrigin.h"
#include "mapping/MappingTable.h"
#include "memory/AllocationMap.h"
#include "report/Objects.h"
#include "report/Symbolizer.h"
#include "report/pointers/BadPointer.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace omptarget_asan;
using cause::BadPointer;

/// The pointers from which a kernel may have computed \p Address.
static Range plausibleBasesOf(uint64_t Address,
                              const std::optional<HostObject> &Object) {
  constexpr uint64_t MaxDistance = uint64_t(1) << 30;
  if (isNearNull(Address))
    return {0, 1};
  if (Object)
    return {Object->Addresses.Begin,
            std::max(Object->Addresses.Begin, Address) + 1};
  return {Address - std::min(Address / 2, MaxDistance), Address + 1};
}

static void findCandidates(BadPointer &Why, Range Bases, const Report &R,
                           const Device &D, const TargetRegion *Region,
                           const ProgramState &State) {
  if (Region)
    for (const KernelArgument &Argument : Region->Arguments) {
      // A literal zero is more often a number than a pointer.
      if (Argument.Kind == KernelArgument::Mapped ||
          !Bases.contains(Argument.Value) ||
          (Argument.Kind == KernelArgument::Literal && !Argument.Value))
        continue;
      if (std::exchange(Bases.Begin, Argument.Value) < Argument.Value)
        Why.Arguments.clear();
      Why.Arguments.push_back(Argument);
    }

  // A stored pointer must be nearer than an argument to be preferred.
  Bases.Begin += !Why.Arguments.empty();
  if (Bases.size())
    Why.Stored = findStoredPointers(Bases, R, D, Region, State);
  if (!Why.Stored.empty() && (Why.Stored[0].Value || Why.Arguments.empty()))
    Why.Arguments.clear();
  else
    Why.Stored.clear();

  // A good pointer with a wild index is not to blame.
  erase_if(Why.Stored, [&](const StoredPointer &P) {
    return P.Value ? State.Map.reachedBy(*P.Value) != nullptr
                   : Why.PointsTo == BadPointer::HostData;
  });
  erase_if(Why.Arguments, [&](const KernelArgument &Argument) {
    return State.Map.reachedBy(Argument.Value);
  });
}

static BadPointer::Target targetOf(const Report &R,
                                   const KernelArgument *Source,
                                   const std::optional<HostObject> &Object) {
  if (R.Kind == BugKind::NullDereference)
    return BadPointer::Null;
  if (Object)
    return Object->Freed ? BadPointer::FreedHostData : BadPointer::HostData;
  switch (classifyHostAddress(*R.What.Address)) {
  case HostAddressKind::Private:
    return BadPointer::HostData;
  case HostAddressKind::Shared:
    return BadPointer::Unknown;
  case HostAddressKind::Unreadable:
    // The index may be wrong as well.
    return Source && classifyHostAddress(Source->Value) ==
                         HostAddressKind::Private
               ? BadPointer::Unknown
               : BadPointer::Nowhere;
  }
  llvm_unreachable("unknown kind of address");
}

void omptarget_asan::findPointerOrigin(Report &R, const Device &D,
                                       const KernelArgument *Source,
                                       const TargetRegion *Region,
                                       bool IsForeign,
                                       const ProgramState &State) {
  uint64_t Address = *R.What.Address;
  std::optional<HostObject> Object = findHostObject(Address);
  // Host ASan also gives a global that is merely near.
  if (Object && Object->Kind == MemoryObject::HostGlobal &&
      !Object->Addresses.contains(Address))
    Object.reset();
  BadPointer Why;
  Why.PointsTo = targetOf(R, Source, Object);
  if (IsForeign)
    Why.PointsTo = BadPointer::Foreign;
  if (Region)
    Why.Region = Region->Directive;

  Why.IsTraced = Source && Source->Kind != KernelArgument::Mapped;
  if (Why.IsTraced)
    Why.Arguments = {*Source};
  else
    findCandidates(Why, plausibleBasesOf(Address, Object), R, D, Region, State);

  std::string Symbol = Why.PointsTo == BadPointer::HostData
                           ? State.Symbols.hostSymbolAt(Address)
                           : "";
  if (StringRef(Symbol).starts_with("_ZTV"))
    Why.Symbol = demangle(Symbol);
  if (!Why.Symbol.empty() ||
      (Why.PointsTo == BadPointer::HostData && !Why.Stored.empty() &&
       Why.Stored[0].IsVTablePointer))
    Why.PointsTo = BadPointer::HostVTable;
  else if (Object)
    R.setObject(describe(*Object, State.Symbols));
  if (Why.PointsTo == BadPointer::HostData ||
      Why.PointsTo == BadPointer::Unknown)
    Why.Mapped = OtherMapping::find(Address, D, State);
  if (Why.PointsTo == BadPointer::Null && Why.Stored.size() == 1)
    if (uint64_t OnHost = Why.Stored[0].HostValue.value_or(0);
        State.Mappings.findByHost(D, OnHost))
      Why.Mapped = OtherMapping::find(OnHost, D, State);

  if (!Why.Arguments.empty()) {
    R.Variable = Why.Arguments.back().Name;
  } else if (!Why.Stored.empty()) {
    R.Variable = Why.Stored[0].Holder.Name;
    R.Pointer = Why.Stored[0].Expression;
  }
  R.Why = std::move(Why);
}
