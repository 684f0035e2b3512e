//===- MappingSeams.cpp - Directives and routines -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Construct.h"
#include "PluginDevice.h"
#include "PluginManager.h"
#include "Sanitizer.h"
#include "Seams.h"

using namespace llvm;
using namespace omptarget_asan;
using Purpose = Allocation::Purpose;

static thread_local Construct *Innermost;

Construct *Construct::current() { return Innermost; }

bool omptarget_asan::sharesHostMemory() {
  return PM->getRequirements() &
         (OMP_REQ_UNIFIED_SHARED_MEMORY | OMPX_REQ_AUTO_ZERO_COPY);
}

seam::CallSite::CallSite() {
  if (isEnabled())
    Where = std::make_shared<Event>(Event::capture());
}

seam::ConstructScope::ConstructScope(const ident_t *Directive)
    : Outer(Innermost) {
  if (!Sanitizer::get().isRecording())
    return;
  Current = std::make_unique<Construct>();
  if (Directive)
    Current->Directive = SourceLocation::ofDirective(Directive->psource);
  Innermost = Current.get();
}

seam::ConstructScope::ConstructScope(const CallSite &Call)
    : ConstructScope(nullptr) {
  if (Call.Where)
    Current->Where = *Call.Where;
}

seam::ConstructScope::~ConstructScope() { Innermost = Outer; }

/// Stacks cost time, so they are not taken before the checks are on.
static Event currentEvent() {
  if (!seam::isEnabled())
    return {};
  return Innermost ? Innermost->event() : Event::capture();
}

static Operation currentOperation() {
  return {currentEvent, Innermost ? Innermost->Item : "", sharesHostMemory()};
}

/// Null if the checks are off, or the device is not an AMD GPU.
static Device *checkedDevice(DeviceTy &Device) {
  return seam::isEnabled() ? Device.RTL->getDevice(Device.RTLDeviceID).Sanitized
                           : nullptr;
}

static StringRef mapTypeOf(int64_t Type) {
  static constexpr StringLiteral Names[2][4] = {
      {"alloc", "to", "from", "tofrom"},
      {"alloc, implicitly", "to, implicitly", "from, implicitly",
       "tofrom, implicitly"}};
  static_assert(OMP_TGT_MAPTYPE_TO == 1 && OMP_TGT_MAPTYPE_FROM == 2);
  return Names[(Type & OMP_TGT_MAPTYPE_IMPLICIT) != 0][Type & 3];
}

void seam::beginItem(int32_t Index, int32_t Count, const int64_t *Types,
                     void *const *Names) {
  if (!Innermost)
    return;
  auto NameOf = [&](int32_t I) {
    return Names ? nameOfListItem(Names[I]) : "";
  };
  std::string Name = NameOf(Index).str();
  int64_t Type = Types[Index];

  // Clang puts the members of a struct under one item without name or type.
  bool IsUnnamed = Name.empty();
  for (int32_t I = Index + 1;
       I < Count && (Types[I] & OMP_TGT_MAPTYPE_MEMBER_OF); ++I) {
    if (uint64_t(Types[I]) >> 48 != uint64_t(Index) + 1 ||
        Types[I] & OMP_TGT_MAPTYPE_PTR_AND_OBJ)
      continue;
    Type |= Types[I];
    if (IsUnnamed && !NameOf(I).empty())
      Name += (Name.empty() ? "" : ", ") + NameOf(I).str();
  }
  Innermost->Item = intern(Name);
  Innermost->MapType = mapTypeOf(Type);
}

void seam::mapped(const HostDataToTargetTy &Entry,
                  const HostDataToTargetTy *Pointer) {
  if (!Innermost)
    return;
  bool IsLinked =
      Pointer && StringRef(static_cast<const char *>(Pointer->HstPtrName))
                     .ends_with("_decl_tgt_ref_ptr");
  Event Where = currentEvent();
  Device *Owner = nullptr;
  Sanitizer::get().annotate(Entry.TgtAllocBegin, [&](Allocation &A) {
    Owner = A.Owner;
    // Padding precedes a part of a struct, to keep its alignment.
    A.Object.Begin = Entry.TgtPtrBegin;
    A.Use = IsLinked ? Purpose::LinkedGlobal : Purpose::Mapping;
    A.Name = Innermost->Item;
    A.MapType = Innermost->MapType;
    A.SectionOffset = Entry.HstPtrBegin - Entry.HstPtrBase;
    A.Created = Where;
  });

  // libomptarget gives up on a null section before it tries to copy it.
  uint64_t Size = Entry.HstPtrEnd - Entry.HstPtrBegin;
  if (!Entry.HstPtrBegin && Owner && isEnabled())
    Sanitizer::get().checkTransfer(*Owner, {0, Size, false, false},
                                   {Entry.TgtPtrBegin, Size, true, true},
                                   currentOperation());
}

static void noteRelease(uint64_t Address) {
  Event Where = currentEvent();
  Sanitizer::get().annotate(Address,
                            [&](Allocation &A) { A.Released = Where; });
}

void seam::unmapping(const HostDataToTargetTy &Entry) {
  if (isEnabled())
    noteRelease(Entry.TgtPtrBegin);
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
  Sanitizer::get().reportOversizedItem(*D, {OnDevice, OnDevice + Size},
                                       Entry->TgtPtrBegin, ToDevice,
                                       currentOperation());
}

void seam::addKernelArgument(int64_t Type, const TargetPointerResultTy &Lookup,
                             void *DevicePointer) {
  if (!Innermost)
    return;
  KernelArgument &Argument = Innermost->Arguments.emplace_back();
  Argument.Name = Innermost->Item;
  if (Type & OMP_TGT_MAPTYPE_LITERAL)
    return;

  if (Type & OMP_TGT_MAPTYPE_PRIVATE) {
    Argument.Kind = KernelArgument::Mapped;
    Argument.Anchor = addressOf(DevicePointer);
    Event Where = currentEvent();
    Sanitizer::get().annotate(Argument.Anchor, [&](Allocation &A) {
      A.Use = Purpose::Firstprivate;
      A.Name = Argument.Name;
      A.Created = A.Released = Where;
    });
  } else if (Lookup.isPresent()) {
    Argument.Kind = KernelArgument::Mapped;
    Argument.Anchor = Lookup.getEntry()->TgtPtrBegin;
  } else {
    Argument.Kind = KernelArgument::Unmapped;
  }
}

void seam::associated(DeviceTy &Device, const void *DevicePointer) {
  if (PluginDevice *D = Device.RTL->getDevice(Device.RTLDeviceID).Sanitized)
    Sanitizer::get().adoptForeign(*D, addressOf(DevicePointer));
}

void seam::runsOnHost() {
  bool IsDisabled = StringRef(std::getenv("OMP_TARGET_OFFLOAD"))
                        .equals_insensitive("disabled");
  // With devices at hand, it is the program that asked for the host.
  if (isEnabled() && (IsDisabled || !PM->getNumDevices()))
    Sanitizer::get().warnOnce(
        IsDisabled
            ? "target regions run on the host, where their map clauses are not "
              "checked, because OMP_TARGET_OFFLOAD is disabled"
            : "target regions run on the host, where their map clauses are not "
              "checked, because no AMD GPU can run this program; to simulate "
              "one, run it as: amdgpu-sim -- PROGRAM");
}

extern "C" [[gnu::weak]] void __lsan_ignore_object(const void *);

/// libomptarget abandons its plugins and its remaining mappings, which host
/// ASan would report as the program's leaks.
void seam::shuttingDown() {
  if (!__lsan_ignore_object)
    return;
  for (GenericPluginTy &Plugin : PM->plugins())
    __lsan_ignore_object(&Plugin);
  auto Devices = PM->getExclusiveDevicesAccessor();
  for (DeviceTy &Device : PM->devices(Devices))
    for (const HostDataToTargetMapKeyTy &Key :
         *Device.getMappingInfo().HostDataToTargetMap.getExclusiveAccessor())
      __lsan_ignore_object(Key.HDTT);
}

void seam::allocatedByUser(void *Pointer, const char *Routine) {
  Event Where = currentEvent();
  Sanitizer::get().annotate(addressOf(Pointer), [&](Allocation &A) {
    A.Use = Purpose::Explicit;
    A.Name = Routine;
    A.Created = Where;
  });
}

bool seam::mayFree(DeviceTy &Device, void *Pointer) {
  omptarget_asan::Device *D = checkedDevice(Device);
  if (!D)
    return true;
  if (!Sanitizer::get().checkTargetFree(*D, addressOf(Pointer),
                                        currentOperation()))
    return false;
  noteRelease(addressOf(Pointer));
  return true;
}

bool seam::mayFreeOnHost(void *Pointer) {
  return !isEnabled() || Sanitizer::get().checkHostFree(addressOf(Pointer));
}

bool seam::mayCopy(DeviceTy &Device, Direction Way, const void *From, void *To,
                   int64_t Size) {
  omptarget_asan::Device *D = checkedDevice(Device);
  return !D || !Size ||
         Sanitizer::get().checkTransfer(*D,
                                        {addressOf(From), uint64_t(Size), false,
                                         Way != Direction::ToDevice},
                                        {addressOf(To), uint64_t(Size), true,
                                         Way != Direction::FromDevice},
                                        currentOperation());
}
