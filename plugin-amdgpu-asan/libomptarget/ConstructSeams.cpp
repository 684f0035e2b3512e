//===- ConstructSeams.cpp - Directives and their items --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Construct.h"
#include "HsaSeams.h"
#include "PluginDevice.h"
#include "PluginManager.h"
#include "Sanitizer.h"
#include "Seams.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace omptarget_asan;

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

/// `target data` ends as `target exit data` does, but at a place that has begun
/// something.
static DirectiveKind refine(DirectiveKind Kind, const SourceLocation &Place) {
  using Key = std::tuple<const char *, unsigned, unsigned>;
  static auto *Beginnings = new ProtectedObj<DenseSet<Key>>;
  Key Here = {Place.File.data(), Place.Line, Place.Column};
  if (Place && Kind == DirectiveKind::EnterData)
    Beginnings->getExclusiveAccessor()->insert(Here);
  if (Kind == DirectiveKind::ExitData &&
      Beginnings->getExclusiveAccessor()->contains(Here))
    return DirectiveKind::EndOfTargetData;
  return Kind;
}

seam::ConstructScope::ConstructScope(const ident_t *Directive,
                                     DirectiveKind Kind)
    : Outer(Innermost) {
  if (!Sanitizer::get().isRecording())
    return;
  Current = std::make_unique<Construct>();
  MapItem &Item = Current->Item;
  if (Directive)
    Item.Directive = SourceLocation::ofDirective(Directive->psource);
  Item.Kind = refine(Kind, Item.Directive);
  static std::atomic<uint64_t> NumBegun;
  Item.Serial = ++NumBegun;
  Sanitizer::get().data().beginDirective(Item);
  Innermost = Current.get();
}

seam::ConstructScope::ConstructScope(const ident_t *Directive)
    : ConstructScope(Directive, DirectiveKind::Target) {}

seam::ConstructScope::ConstructScope(const ident_t *Directive, bool Enters,
                                     bool Exits)
    : ConstructScope(Directive, Enters  ? DirectiveKind::EnterData
                                : Exits ? DirectiveKind::ExitData
                                        : DirectiveKind::Update) {}

seam::ConstructScope::ConstructScope(const CallSite &Call)
    : ConstructScope(nullptr, DirectiveKind::Routine) {
  if (Call.Where)
    Current->Where = *Call.Where;
}

seam::ConstructScope::~ConstructScope() { Innermost = Outer; }

Event omptarget_asan::currentEvent() {
  if (!seam::isEnabled())
    return {};
  return Innermost ? Innermost->event() : Event::capture();
}

Operation omptarget_asan::currentOperation() {
  return {currentEvent, Innermost ? Innermost->Item.Name : "",
          sharesHostMemory()};
}

Device *omptarget_asan::recordedDevice(DeviceTy &Device) {
  return Sanitizer::get().isRecording()
             ? Device.RTL->getDevice(Device.RTLDeviceID).Sanitized
             : nullptr;
}

Device *omptarget_asan::checkedDevice(DeviceTy &Device) {
  return seam::isEnabled() ? recordedDevice(Device) : nullptr;
}

/// Whether an item only attaches the pointer at its base to the item before it.
/// Clang 22 makes such items, where 19 gives both jobs to one.
static bool isAttachment(int64_t Type) {
  constexpr int64_t Attach = 0x4000; // OMP_TGT_MAPTYPE_ATTACH
  return Type & Attach && !(Type & OMP_TGT_MAPTYPE_PRIVATE);
}

/// Whether a member is there only so that its pointee can be attached to it.
static bool isBasePointer(int32_t Index, const seam::ItemList &Items) {
  return Items.Types[Index] & OMP_TGT_MAPTYPE_IMPLICIT &&
         any_of(seq(Index, Items.Count), [&](int32_t I) {
           return isAttachment(Items.Types[I]) &&
                  Items.Bases[I] == Items.Begins[Index];
         });
}

void seam::beginItem(int32_t Index, const ItemList &Items) {
  if (!Innermost)
    return;
  constexpr int64_t ClauseFlags =
      OMP_TGT_MAPTYPE_TO | OMP_TGT_MAPTYPE_FROM | OMP_TGT_MAPTYPE_IMPLICIT;
  int32_t Count = Items.Count;
  const int64_t *Types = Items.Types;
  auto NameOf = [&](int32_t I) {
    return Items.Names ? nameOfListItem(Items.Names[I]) : "";
  };
  std::string Name = NameOf(Index).str();
  int64_t Type = Types[Index];
  if (Index && isAttachment(Type))
    Type |= Types[Index - 1] & ClauseFlags;

  // Clang puts the members of a struct under one item without name or type.
  bool IsUnnamed = Name.empty();
  for (int32_t I = Index + 1;
       I < Count && (Types[I] & OMP_TGT_MAPTYPE_MEMBER_OF); ++I) {
    if (uint64_t(Types[I]) >> 48 != uint64_t(Index) + 1 ||
        Types[I] & OMP_TGT_MAPTYPE_PTR_AND_OBJ || isBasePointer(I, Items))
      continue;
    Type |= Types[I] & ClauseFlags;
    if (IsUnnamed && !NameOf(I).empty())
      Name += (Name.empty() ? "" : ", ") + NameOf(I).str();
  }
  Innermost->Item.Name = intern(Name);
  Innermost->Item.Clause = {uint32_t(Type)};

  // A lambda's captures follow it as literal members.
  Innermost->IsEnclosing =
      Index + 1 < Count &&
      uint64_t(Types[Index + 1]) >> 48 == uint64_t(Index) + 1 &&
      !(Types[Index + 1] & OMP_TGT_MAPTYPE_LITERAL);
  Innermost->Base = Items.Bases[Index];
  Innermost->IsMember = Type & OMP_TGT_MAPTYPE_MEMBER_OF;
  // Our pass gives Flang's enclosing items the name of their variable.
  bool NamesMember =
      Innermost->IsEnclosing && !Innermost->Item.Directive.isFortran();
  Innermost->Text = Items.Names ? Items.Names[Index + NamesMember] : nullptr;
}

void seam::deferAttachment() {
  if (Innermost)
    Innermost->Deferred.push_back(Innermost->Item);
}

void seam::resumeAttachment(size_t Index) {
  if (Innermost)
    Innermost->Item = Innermost->Deferred[Index];
}

void seam::beginMapper(void *Name, int64_t Type, void *Base, void *Begin,
                       int64_t Size) {
  if (!Innermost)
    return;
  if (Type & OMP_TGT_MAPTYPE_PTR_AND_OBJ)
    Base = *static_cast<void **>(Base);
  Innermost->Replaced = {Name,
                         {addressOf(Begin), addressOf(Begin) + Size},
                         addressOf(Base),
                         {uint32_t(Type)}};
}

ListItem omptarget_asan::readListItem(const void *Text, bool IsEnclosing) {
  if (!Text)
    return {};
  // The line stands where a directive has its own.
  return {intern(nameOfListItem(Text)),
          SourceLocation::ofDirective(static_cast<const char *>(Text)).Line,
          IsEnclosing};
}

void seam::addKernelArgument(int64_t Type, const TargetPointerResultTy &Lookup,
                             void *DevicePointer) {
  if (!Innermost)
    return;
  KernelArgument &Argument = Innermost->Arguments.emplace_back();
  Argument.Name = Innermost->Item.Name;
  if (isEnabled() && sharesHostMemory())
    Argument.Line = readListItem(Innermost->Text).Line;
  if (Type & OMP_TGT_MAPTYPE_LITERAL)
    return;

  if (Type & OMP_TGT_MAPTYPE_PRIVATE) {
    Argument.Kind = KernelArgument::Mapped;
    Argument.Anchor = addressOf(DevicePointer);
    Event Where = currentEvent();
    ListItem Source = readListItem(Innermost->Text);
    Sanitizer::get().claim(Argument.Anchor, [&](Allocation &A) {
      A.Use = Allocation::Purpose::Firstprivate;
      A.Name = Argument.Name;
      A.Source = Source;
      A.SourceBase = A.Object.Begin;
      A.Created = A.Released = Where;
    });
  } else if (Lookup.isPresent()) {
    Argument.Kind = KernelArgument::Mapped;
    Argument.Anchor = Lookup.getEntry()->TgtPtrBegin;
  } else {
    Argument.Kind = KernelArgument::Unmapped;
    if (Lookup.isHostPointer())
      Argument.Anchor = addressOf(DevicePointer);
  }
}

void seam::runsOnHost() {
  bool IsDisabled = StringRef(std::getenv("OMP_TARGET_OFFLOAD"))
                        .equals_insensitive("disabled");
  // With devices at hand, it is the program that asked for the host.
  if (isEnabled() && (IsDisabled || !PM->getNumDevices()))
    Sanitizer::get().faults().warnOnce(
        "target regions run on the host, where their map clauses are not "
        "checked, because " +
        (IsDisabled ? "OMP_TARGET_OFFLOAD is disabled" : explainMissingGPU()));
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
