//===- Diagnosis.cpp - Makes reports of bad reads -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Diagnosis.h"
#include "Causes.h"
#include "mapping/MappingTable.h"
#include "memory/AllocationMap.h"
#include "report/HostMemory.h"
#include "report/Naming.h"
#include "report/Objects.h"
#include "report/Symbolizer.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

namespace {

/// A mapping as it is now or, if it is gone, as it was last.
struct MappingView {
  MappingView(const Mapping &M, const ProgramState &State)
      : M(&M), Storage(State.Map.find(M.OnDevice.Begin)) {}
  MappingView(const MappingRecord &Record, const ProgramState &State);

  /// \p Bytes are the host's. A copy in \p Direction helps from directive
  /// \p Serial on.
  MappedItem describe(Range Bytes, CopyDirection Direction, uint64_t Serial,
                      const ProgramState &State) const;

  const Mapping *M;
  const Allocation *Storage = nullptr;
  bool IsRemoved = false;
};

} // namespace

MappingView::MappingView(const MappingRecord &Record, const ProgramState &State)
    : M(&Record.State) {
  const Mapping *Live = State.Mappings.findByHost(*M->Owner, M->Host.Begin);
  if (Live && Live->Item.Serial == M->Item.Serial) {
    *this = {*Live, State};
    return;
  }
  IsRemoved = true;
  Storage = Record.Storage ? &*Record.Storage : nullptr;
}

MappedItem MappingView::describe(Range Bytes, CopyDirection Direction,
                                 uint64_t Serial,
                                 const ProgramState &State) const {
  MappedItem Item;
  Item.Made = M->Item;
  if (IsRemoved)
    Item.Removed = M->RemovedBy;
  std::optional<TypedObject> Object;
  if (Storage && Storage->Object.Begin == M->OnDevice.Begin) {
    Item.Type = Storage->MapType.split(',').first;
    Object = typeOf(*Storage, State);
  }
  if (Object && M->Host.contains(Bytes.Begin, Bytes.size()))
    Item.Part = Object->itemAt(
        {M->deviceAddressOf(Bytes.Begin), M->deviceAddressOf(Bytes.End)});
  // Under a mapper, the type may be that of an outer item.
  if (Item.Part.empty() || StringRef(Item.Part).contains("[-"))
    Item.Part = M->Item.Name;

  for (const SkippedCopy &Copy : M->SkippedCopies)
    if (Copy.Direction == Direction && Copy.Item.Serial >= Serial &&
        !Copy.Item.Clause.has(MapClause::Implicit) &&
        intersect(Copy.Host, Bytes).size())
      Item.Skipped = Copy;
  return Item;
}

static PastDirective recall(const Directive &D, const ProgramState &State) {
  return {D.Item, describe(D.Where, State.Symbols)};
}

/// \p Host is the stale extent at the host's addresses, and \p Reader the
/// mapping that a kernel has read, if any.
static StaleCopy describeStaleCopy(const Reason &Why, Range Host, bool HasMore,
                                   std::optional<MappingView> Reader,
                                   bool IsReadOnHost,
                                   const ProgramState &State) {
  MappingView Origin(*Why.Origin, State);
  bool IsHostNewer = Why.Kind == Reason::HostWrote;
  uint64_t Written = Why.Serial;
  if (!Why.Writers.empty())
    Written = Why.Writers.back().Item.Serial;
  // A region's own clauses copy to the device before it, and back after it.
  auto Describe = [&](const MappingView &View) {
    return IsHostNewer
               ? View.describe(Host, CopyDirection::ToDevice, Written + 1,
                               State)
               : View.describe(Host, CopyDirection::FromDevice, Written, State);
  };

  StaleCopy Bug;
  Bug.IsReadOnHost = IsReadOnHost;
  Bug.Item = Describe(Reader.value_or(Origin));
  Bug.Item.HasMore = HasMore;
  if (Reader && Reader->M != Origin.M)
    Bug.Earlier = Describe(Origin);
  if (IsHostNewer)
    Bug.Span = {Why.After, Why.Before};
  // The first bytes of that write may have stayed as they were.
  if (Why.FirstWrite &&
      intersect(Host, {Why.FirstWritten, Why.FirstWritten + sizeof(double)})
          .size())
    Bug.HostWrite = State.Symbols.hostStack(Why.FirstWrite);
  constexpr size_t MaxWriters = 3;
  for (const Directive &Writer : ArrayRef(Why.Writers).take_back(MaxWriters))
    Bug.Writers.push_back(recall(Writer, State));
  Bug.WriterDevice = Why.Origin->Device;
  if (Why.Carrier)
    Bug.Carrier = recall(*Why.Carrier, State);
  return Bug;
}

void data::addCause(Report &R, const abi::Finding &Found, DataChecker &Checker,
                    const ProgramState &State) {
  Range Bytes = {Found.Address, Found.Address + Found.Size};
  const Mapping *M = State.Mappings.findByDevice(Found.Address);
  auto OnHost = [&](Range There) {
    return M ? Range{M->hostAddressOf(There.Begin), M->hostAddressOf(There.End)}
             : Range{};
  };
  std::optional<MappingView> Reader;
  if (M)
    Reader.emplace(*M, State);

  if (Found.Kind == abi::Fault::StaleRead) {
    if (BadRead Read = Checker.findStaleRead(Bytes); Read.Why)
      R.Why = describeStaleCopy(*Read.Why, OnHost(Read.Extent), Read.HasMore,
                                Reader, /*IsReadOnHost=*/false, State);
  } else if (Found.Kind != abi::Fault::UninitializedRead) {
    return;
  } else if (Reader && M->Origin != Mapping::Source::Association) {
    R.Why = UnwrittenMapping{Reader->describe(
        OnHost(Bytes), CopyDirection::ToDevice, /*Serial=*/0, State)};
  } else if (Found.Address) {
    R.Why = UnwrittenObject{};
  } else {
    R.What.Address.reset();
    R.Why = UnwrittenObject{std::exchange(R.Object, std::nullopt)};
  }
}

/// The host's copy of \p View's mapping, with the mapping's history.
static MemoryObject describeHostCopy(const MappingView &View,
                                     const MappedItem &Item,
                                     const ProgramState &State) {
  MemoryObject Object = {MemoryObject::HostCopy, View.M->Host, Item.Made.Name};
  if (View.Storage) {
    MemoryObject Other = describe(*View.Storage, State);
    Object.MapType = Other.MapType;
    Object.Contents = Other.Contents;
    Object.Declaration = Other.Declaration;
  }
  Object.Created = describe(View.M->Created, State.Symbols);
  if (View.IsRemoved)
    Object.Released = describe(View.M->Removed, State.Symbols);
  return Object;
}

Report data::diagnoseHostRead(const BadRead &Read, const ProgramState &State) {
  const Reason &Why = *Read.Why;
  // The value has only passed through a variable since it was loaded.
  Range Bytes = Read.Bytes, Extent = Read.Extent;
  if (Why.Load)
    Bytes = Extent = {Why.LoadedFrom, Why.LoadedFrom + Bytes.size()};
  Report R;
  R.Kind = Why.isStale() ? BugKind::StaleRead : BugKind::UninitializedRead;
  R.What = {Access::Read, Bytes.Begin, Bytes.size(), Access::HostSide};

  std::optional<MappingView> Origin;
  std::optional<MappedItem> Item;
  if (Why.Origin) {
    R.Device = Why.Origin->Device;
    Origin.emplace(*Why.Origin, State);
    Item = Origin->describe(Extent, CopyDirection::ToDevice, 0, State);
  }
  bool IsInPlace = Origin && intersect(Origin->M->Host, Bytes).size();
  if (IsInPlace) {
    R.What.Address = std::max(Bytes.Begin, Origin->M->Host.Begin);
    R.Object = describeHostCopy(*Origin, *Item, State);
  } else if (std::optional<HostObject> Object = findHostObject(Bytes.Begin)) {
    R.Object = describe(*Object, State.Symbols);
  }
  if (Item)
    R.Variable = Item->Made.Name;

  if (Why.isStale())
    R.Why = describeStaleCopy(Why, Extent, Read.HasMore, std::nullopt,
                              /*IsReadOnHost=*/true, State);
  else
    R.Why = CopiedBackUnwritten{
        Item,
        Why.Carrier ? std::optional(recall(*Why.Carrier, State)) : std::nullopt,
        Origin && !IsInPlace};
  return R;
}
