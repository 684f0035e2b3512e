//===- MappingSeams.cpp - Keeps the model in step with libomptarget -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Construct.h"
#include "PluginDevice.h"
#include "PluginManager.h"
#include "RaceSeams.h"
#include "Sanitizer.h"
#include "Seams.h"
#include "program/fortran/Names.h"
#include "report/MappingConflicts.h"

using namespace llvm;
using namespace omptarget_asan;
using Purpose = Allocation::Purpose;

static MappingModel &model() { return Sanitizer::get().model(); }

static MapItem currentItem() {
  const Construct *Current = Construct::current();
  return Current ? Current->Item : MapItem();
}

static void addMapping(Device &D, const HostDataToTargetTy &Entry,
                       Mapping::Source Origin, const MapItem &Item,
                       const Event &Where) {
  Mapping New;
  New.Owner = &D;
  New.Host = {Entry.HstPtrBegin, Entry.HstPtrEnd};
  New.OnDevice = {Entry.TgtPtrBegin, Entry.TgtPtrBegin + New.Host.size()};
  New.Origin = Origin;
  New.Item = Item;
  New.Created = Where;
  New.RefCount = Entry.getTotalRefCount();
  Sanitizer::get().data().mapped(New);
  model().lock()->Mappings.insert(std::move(New));
}

/// Lets \p Edit change the mapping that holds \p HostAddress, if we have one.
static void editMapping(DeviceTy &Device, uint64_t HostAddress,
                        function_ref<void(Mapping &)> Edit) {
  omptarget_asan::Device *D = recordedDevice(Device);
  if (!D)
    return;
  MappingModel::Access Known = model().lock();
  if (Mapping *M = Known->Mappings.findByHost(*D, HostAddress))
    Edit(*M);
}

/// The item that tells the type of \p Entry, and that item's base on the host.
static std::pair<ListItem, uint64_t> sourceOf(const HostDataToTargetTy &Entry) {
  const Construct *Current = Construct::current();
  if (!Current || !seam::isEnabled())
    return {};
  // A mapper's own variable is not in the debug information.
  if (Current->Replaced.Host.contains(Entry.HstPtrBegin))
    return {readListItem(Current->Replaced.Text), Current->Replaced.HostBase};
  return {readListItem(Current->Text, Current->IsEnclosing), Entry.HstPtrBase};
}

/// Reports why libomptarget will fail on the current item.
static void refuseItem(Device &D, FaultCollector::HostCheck Diagnose) {
  if (!seam::isEnabled())
    return;
  Sanitizer::get().faults().check(&D, currentOperation(), Diagnose);
  if (Construct *Current = Construct::current())
    Current->HasRefusedItem = true;
}

void seam::mapped(DeviceTy &Device, const HostDataToTargetTy &Entry,
                  const HostDataToTargetTy *Pointer) {
  omptarget_asan::Device *D = recordedDevice(Device);
  if (!D)
    return;
  uint64_t Size = Entry.HstPtrEnd - Entry.HstPtrBegin;
  if (!Entry.TgtAllocBegin)
    return refuseItem(*D, [&](const ProgramState &State) {
      return diagnoseFailedMapping(Size, State);
    });

  MapItem Item = currentItem();
  Event Where = currentEvent();
  Sanitizer::get().data().allocated(
      *D, {Entry.TgtPtrBegin, Entry.TgtPtrBegin + Size},
      Item.Clause.has(MapClause::To));
  addMapping(*D, Entry,
             Item.Clause.has(MapClause::Attaches) && !Pointer &&
                     !Entry.HstPtrName && Size == sizeof(void *)
                 ? Mapping::Source::BasePointer
                 : Mapping::Source::Clause,
             Item, Where);

  bool IsLinked =
      Pointer && StringRef(static_cast<const char *>(Pointer->HstPtrName))
                     .ends_with("_decl_tgt_ref_ptr");
  // For an array, a mapper begins with an `alloc` that the user never wrote.
  const Construct *Current = Construct::current();
  MapClause Clause =
      Current && Current->Replaced.Host.contains(Entry.HstPtrBegin)
          ? Current->Replaced.Clause
          : Item.Clause;
  StringRef MapType = Clause.type();
  if (Clause.has(MapClause::Implicit))
    MapType = intern((MapType + ", implicitly").str());
  std::pair<ListItem, uint64_t> Source = sourceOf(Entry);
  auto Shape = Current && isEnabled() ? Current->findShape() : nullptr;
  Sanitizer::get().claim(Entry.TgtAllocBegin, [&](Allocation &A) {
    // Padding precedes a part of a struct, to keep its alignment.
    A.Object.Begin = Entry.TgtPtrBegin;
    A.Use = IsLinked ? Purpose::LinkedGlobal : Purpose::Mapping;
    A.Name = Item.Name;
    A.MapType = MapType;
    A.SectionOffset = Entry.HstPtrBegin - Entry.HstPtrBase;
    A.Source = Source.first;
    A.SourceBase = Entry.TgtPtrBegin + (Source.second - Entry.HstPtrBegin);
    A.Shape = std::move(Shape);
    A.Created = Where;
  });

  // libomptarget gives up on a null section before it tries to copy it.
  if (!Entry.HstPtrBegin && isEnabled())
    Sanitizer::get().checkTransfer(*D, {0, Size, false, false},
                                   {Entry.TgtPtrBegin, Size, true, true},
                                   currentOperation());
}

void seam::declared(DeviceTy &Device, const HostDataToTargetTy &Entry) {
  // libomptarget 22 maps the vtable of a mapped object's class to itself.
  if (Entry.TgtPtrBegin == Entry.HstPtrBegin)
    return;
  MapItem Item;
  Item.Name = intern(static_cast<const char *>(Entry.HstPtrName));
  // Kernels then reach the host's variable through this pointer.
  if (sharesHostMemory() && Item.Name.ends_with("_decl_tgt_ref_ptr"))
    unified::offerHostVariable(*abi::objectAt<uint64_t>(Entry.HstPtrBegin));
  if (StringRef Name = fortran::demangle(Item.Name, ""); !Name.empty())
    Item.Name = Name;
  if (omptarget_asan::Device *D = recordedDevice(Device))
    addMapping(*D, Entry, Mapping::Source::DeclareTarget, Item, {});
}

void seam::associated(DeviceTy &Device, const HostDataToTargetTy &Entry) {
  omptarget_asan::Device *D = recordedDevice(Device);
  if (!D)
    return;
  model().lock()->Adopted.adopt(*D, Entry.TgtPtrBegin);
  addMapping(*D, Entry, Mapping::Source::Association, {}, currentEvent());
}

void seam::entered(DeviceTy &Device, const TargetPointerResultTy &Lookup,
                   void *HostPointer, int64_t Size, bool SkipsCopy) {
  if (!Lookup.isPresent() || !Lookup.TargetPointer)
    return;
  const HostDataToTargetTy &Entry = *Lookup.getEntry();
  editMapping(Device, Entry.HstPtrBegin, [&](Mapping &M) {
    if (SkipsCopy && Size) {
      // A member finds the count that its struct has just raised.
      uint64_t Count = Entry.getTotalRefCount();
      M.noteSkippedCopy({currentItem(), CopyDirection::ToDevice,
                         rangeOf(HostPointer, Size),
                         Count - (Count != Mapping::InfiniteRefCount)});
    }
    // To the members of a struct that their directive has made, it is new.
    if (const Construct *Current = Construct::current();
        Current && Current->IsMember && !Current->IsEnclosing &&
        Lookup.Flags.IsNewEntry)
      M.Members.push_back(rangeOf(HostPointer, Size));
    M.RefCount = Entry.getTotalRefCount();
    M.RemovedBy = {};
    M.Removed = {};
  });

  data::DataChecker &Data = Sanitizer::get().data();
  MapClause Clause = currentItem().Clause;
  if (SkipsCopy && Size && !Clause.has(MapClause::Implicit))
    Data.remapped(recordedDevice(Device), rangeOf(HostPointer, Size));
  // Checked host code would tell when a library really gets the address.
  if (Clause.has(MapClause::ReturnsAddress) && !Data.checksHost())
    Data.exposeBuffer(Entry.TgtPtrBegin);
}

void seam::attached(DeviceTy &Device, void *HostPlace, void *HostValue,
                    void *DeviceValue) {
  editMapping(Device, addressOf(HostPlace), [&](Mapping &M) {
    M.Attachments[addressOf(HostPlace)] = {currentItem(), addressOf(HostValue),
                                           addressOf(DeviceValue)};
  });
}

void seam::exited(DeviceTy &Device, const TargetPointerResultTy &Lookup,
                  void *HostPointer, int64_t Size, int64_t Type) {
  bool WantsCopy = Type & OMP_TGT_MAPTYPE_FROM;
  if (!Lookup.isPresent()) {
    if (WantsCopy)
      notCopied(Device, Lookup, HostPointer, Size, /*ToDevice=*/false);
    return;
  }

  const HostDataToTargetTy &Entry = *Lookup.getEntry();
  bool IsLast = Lookup.Flags.IsLast;
  Event Where = IsLast ? currentEvent() : Event();
  editMapping(Device, Entry.HstPtrBegin, [&](Mapping &M) {
    if (WantsCopy && Size && !IsLast && !(Type & OMP_TGT_MAPTYPE_ALWAYS))
      M.noteSkippedCopy({currentItem(), CopyDirection::FromDevice,
                         rangeOf(HostPointer, Size), M.RefCount});
    M.RefCount = Entry.getTotalRefCount();
    if (IsLast) {
      M.RemovedBy = currentItem();
      M.Removed = Where;
    }
  });
  if (IsLast && isEnabled())
    model().annotate(Entry.TgtPtrBegin,
                     [&](Allocation &A) { A.Released = Where; });
  if (omptarget_asan::Device *D = checkedDevice(Device); D && IsLast)
    races::noteRelease(*D, Entry.TgtPtrBegin);
}

void seam::unmapped(DeviceTy &Device, const HostDataToTargetTy &Entry) {
  omptarget_asan::Device *D = recordedDevice(Device);
  if (!D)
    return;
  // No directive has counted it down.
  Event Where = Entry.isDynRefCountInf() ? currentEvent() : Event();
  std::optional<Mapping> Last;
  std::optional<Allocation> Storage;
  data::DataChecker &Data = Sanitizer::get().data();
  if (MappingModel::Access Known = model().lock();
      Mapping *M = Known->Mappings.findByHost(*D, Entry.HstPtrBegin)) {
    if (Where)
      M->Removed = Where;
    if (Data.isEnabled()) {
      Last = *M;
      if (const Allocation *A = Known->Map.find(M->OnDevice.Begin))
        Storage = *A;
    }
    Known->Mappings.remove(*M);
  }
  // It may copy, and so comes after the model's lock.
  if (Last)
    Data.unmapped(*Last, Storage);
}

void seam::notCopied(DeviceTy &Device, const TargetPointerResultTy &Lookup,
                     void *HostPointer, int64_t Size, bool ToDevice) {
  // A lookup that finds nothing leaves a neighbour as its entry.
  const HostDataToTargetTy *Entry = Lookup.getEntry();
  uint64_t Begin = addressOf(HostPointer);
  omptarget_asan::Device *D = checkedDevice(Device);
  if (!D || !Entry || Lookup.isHostPointer() || Size <= 0 ||
      Begin >= Entry->HstPtrEnd || Begin + Size <= Entry->HstPtrBegin)
    return;
  uint64_t OnDevice = Entry->TgtPtrBegin + (Begin - Entry->HstPtrBegin);
  Sanitizer::get().faults().check(
      D, currentOperation(), [&](const ProgramState &Known) {
        return diagnoseOversizedItem({OnDevice, OnDevice + Size},
                                     Entry->TgtPtrBegin, ToDevice, Known);
      });
}

void seam::conflicts(DeviceTy &Device, void *HostPointer, int64_t Size) {
  omptarget_asan::Device *D = checkedDevice(Device);
  if (!D)
    return;
  refuseItem(*D, [&](const ProgramState &Known) {
    return diagnoseMappingConflict(currentItem(), rangeOf(HostPointer, Size),
                                   *D, Known);
  });
}
