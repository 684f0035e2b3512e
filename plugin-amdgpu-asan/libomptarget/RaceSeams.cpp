//===- RaceSeams.cpp - The footprints of the host -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RaceSeams.h"
#include "Construct.h"
#include "Sanitizer.h"
#include "TaskTool.h"
#include "data/UncheckedCode.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::races;

static RaceChecker &checker() { return Sanitizer::get().races(); }

static bool check(Footprint F, Range Bytes, AccessKind Kind) {
  F.Runs = {{Bytes, Run::bitOf(Kind)}};
  return checker().check(currentTask(), std::move(F));
}

/// That of the current directive on the device's \p Address, without its runs.
static Footprint footprintAt(Device &D, uint64_t Address) {
  Footprint F;
  F.Source = Footprint::Copy;
  F.Device = D.number();
  data::Directive Current = currentDirective();
  F.Item = Current.Item;
  F.Where = Current.Where;
  MappingModel::Access Known = Sanitizer::get().model().lock();
  if (const Allocation *A = Known->Map.find(Address))
    F.Storage = *A;
  F.IsOnHost = !F.Storage || F.Storage->Kind != MemoryKind::Device;
  if (const Mapping *M = Known->Mappings.findByDevice(Address))
    F.ToDevice = M->OnDevice.Begin - M->Host.Begin;
  return F;
}

void races::noteCopy(Device &D, uint64_t From, bool IsFromDevice, uint64_t To,
                     bool IsToDevice, uint64_t Size) {
  if (!checker().regions().hasPendingTasks())
    return;
  Footprint F = footprintAt(D, IsToDevice ? To : From);
  MapClause Clause = F.Item.Clause;
  DirectiveKind Kind = F.Item.Kind;
  if (IsFromDevice != IsToDevice && F.ToDevice &&
      (IsToDevice ? To - From : From - To) == F.ToDevice)
    F.Direction =
        IsToDevice ? CopyDirection::ToDevice : CopyDirection::FromDevice;
  // A directive also copies firstprivates and pointers, from its own memory.
  if (Kind != DirectiveKind::Routine && !F.Direction)
    return;
  if (Kind != DirectiveKind::Routine && Kind != DirectiveKind::Update &&
      !Clause.has(MapClause::Always))
    F.Source = Footprint::MapCopy;
  // A region's own copies begin and end a mapping that others could only share.
  // What it copies both ways changes only where its kernel writes.
  bool IsOwn = F.Source == Footprint::MapCopy && Kind == DirectiveKind::Target;
  if (IsOwn && IsFromDevice && Clause.has(MapClause::To))
    return;

  for (auto [Address, IsOnDevice, Access] :
       {std::tuple(From, IsFromDevice, abi::races::Read),
        std::tuple(To, IsToDevice, abi::races::Write)}) {
    if (IsOnDevice && IsOwn)
      continue;
    Footprint End = IsFromDevice && IsToDevice ? footprintAt(D, Address) : F;
    End.IsOnHost |= !IsOnDevice;
    Address -= IsOnDevice ? End.ToDevice : 0;
    check(std::move(End), {Address, Address + Size}, Access);
  }
}

void races::noteRelease(Device &D, uint64_t Address) {
  if (!checker().regions().hasPendingTasks())
    return;
  Footprint F = footprintAt(D, Address);
  if (!F.Storage || F.Item.Kind == DirectiveKind::Target)
    return;
  F.Source = Footprint::Release;
  Range Bytes = {F.Storage->Object.Begin - F.ToDevice,
                 F.Storage->Object.End - F.ToDevice};
  check(std::move(F), Bytes, abi::races::Write);
}

static void checkHostAccess(Footprint::Type Source, Range Bytes,
                            AccessKind Kind, const void *Caller) {
  // A loop must not pay for a report in each of its iterations.
  static thread_local std::array<const void *, 64> Reported;
  const void *&Slot = Reported[hash_value(Caller) % Reported.size()];
  if (Slot == Caller || !Bytes.size() ||
      !checker().regions().watches(Bytes, Kind))
    return;
  // The program may look at errno after the access that this comes before.
  int Saved = errno;
  Footprint F;
  F.Source = Source;
  if (!check(std::move(F), Bytes, Kind))
    Slot = Caller;
  errno = Saved;
}

// Checked host code calls these; see Races.h.
extern "C" {

void __omptarget_asan_host_race_attach(abi::host_data::WatchTable *Table) {
  Sanitizer &S = Sanitizer::get();
  if (!S.isRecording() || !S.options().DetectRaces)
    return;
  requestTaskTool();
  *Table = checker().regions().attachHost();
}

void __omptarget_asan_host_race_access(void *Pointer, uint64_t Size,
                                       AccessKind Kind) {
  checkHostAccess(Footprint::HostAccess, rangeOf(Pointer, Size), Kind,
                  __builtin_return_address(0));
}

void __omptarget_asan_host_race_free(void *Pointer) {
  if (checker().regions().hasPendingTasks())
    checkHostAccess(Footprint::HostFree,
                    data::findBlock(reinterpret_cast<uint64_t>(Pointer)),
                    abi::races::Write, __builtin_return_address(0));
}

void __omptarget_asan_host_race_defer() { expectTargetTask(); }
void __omptarget_asan_host_race_await() { awaitTargetTask(); }

} // extern "C"
