//===- LaunchPlanner.cpp - Prepares devices for checked kernels -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LaunchPlanner.h"
#include "faults/FaultCollector.h"
#include "launch/ArgumentBounds.h"
#include "memory/ImageMemory.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;
using namespace omptarget_asan;

void LaunchPlanner::attach(Device &D) {
  Lock Guard(M);
  Devices.emplace_back(D);
}

void LaunchPlanner::detach(Device &D) {
  // Its shadow and queue are not freed: exit() may have left kernels running.
  Lock Guard(M);
  Devices.remove_if([&](const DeviceState &State) { return &State.D == &D; });
}

LaunchPlanner::DeviceState &LaunchPlanner::stateOf(Device &D) {
  Lock Guard(M);
  return *find_if(Devices,
                  [&](const DeviceState &State) { return &State.D == &D; });
}

Error LaunchPlanner::addImage(Device &D, std::unique_ptr<Image> Loaded,
                              HeapSizes Heap) {
  const Image &I = *Loaded;
  DeviceState &State = stateOf(D);
  Lock Guard(State.UploadMutex);
  State.Resources.addImage(std::move(Loaded));
  auto Globals = I.readGlobals(D);
  if (!Globals)
    return Globals.takeError();
  {
    MappingModel::Access Known = Model.lock();
    if (I.needsWideShadow())
      Known->Map.shadow().widen();
    // Wide nodes would cost more than packing saves.
    if (I.needsWideShadow() || I.uses(abi::ImageInfo::AssumesAlignment))
      Known->Memory.stopPacking();
    addImageMemory(Known->Map, D, I, *Globals);
  }
  if (I.uses(abi::ImageInfo::UsesHeap))
    return State.Resources.createHeap(I, Heap, Model);
  return Error::success();
}

BitVector LaunchPlanner::takeStalePages(DeviceState &State,
                                        ShadowTable &Table) {
  BitVector Changes = Table.takeChanges();
  Lock Guard(M);
  for (DeviceState &Each : Devices)
    Each.StalePages |= Changes;
  return std::exchange(State.StalePages, {});
}

static void addBounds(LaunchPlan &Plan, MappingModel::State &Known, Device &D,
                      const Image &I, const LaunchRequest &Request) {
  const TargetRegion &Region = Request.Region;
  unified::HostBounds *Host =
      Region.Host == HostAccess::Allowed ? &Known.Host : nullptr;
  SmallVector<std::optional<abi::ArgumentInfo>> OnHost;
  for (const KernelArgument &Argument : Region.Arguments) {
    OnHost.push_back(Host ? Host->boundsOf(Argument) : std::nullopt);
    if (Argument.Kind != KernelArgument::Mapped && !OnHost.back())
      Known.Adopted.adopt(D, Argument.Value);
  }
  if (Host) {
    Plan.HostShadow = Host->shadowOffset();
    Host->publishHints();
  }
  bool TrustsUnknown = Request.AllowUnknown && !Plan.HostShadow;
  for (auto [Info, Argument, Found] :
       zip(Plan.Arguments, Region.Arguments, OnHost))
    Info = Found ? *Found : boundsOf(Argument, Known.Map, TrustsUnknown);
  Plan.Fields = Known.Copied.guessBounds(I.fieldsOf(Region.KernelName),
                                         Region.Arguments, Host);
}

/// A check against an argument's bounds never sees its object's NameId, so the
/// salt stands for those.
static uint32_t siteSaltOf(const TargetRegion &Region,
                           const AllocationMap &Map) {
  hash_code Hash = hash_value(Region.KernelName);
  for (const KernelArgument &Argument : Region.Arguments)
    if (const Allocation *A =
            Map.find(Argument.Anchor ? Argument.Anchor : Argument.Value))
      Hash = hash_combine(Hash, &Argument - Region.Arguments.data(), A->Name);
  // Odd, to lose no bit, and larger than the distance between two instructions.
  return uint32_t(Hash) | 0x80000001;
}

Error LaunchPlanner::enableChecks(LaunchPlan &Plan, DeviceState &State,
                                  const Image &I,
                                  const LaunchRequest &Request) {
  if (!State.Queue) {
    Expected<std::unique_ptr<FaultQueue>> Queue = FaultQueue::create(State.D);
    if (!Queue)
      return Queue.takeError();
    State.Queue = (*Queue)->address();
    Faults.watch(State.D, std::move(*Queue));
  }

  if (Faults.hasSuppressions())
    if (Error E = FaultQueue::rearm(State.D, State.Queue,
                                    Faults.takeSitesToRearm(State.D)))
      return E;

  DeviceShadow &Shadow = State.Resources.shadow();
  {
    MappingModel::Access Known = Model.lock();
    addBounds(Plan, *Known, State.D, I, Request);
    if (Faults.hasSuppressions())
      Plan.SiteSalt = siteSaltOf(Request.Region, Known->Map);
    ShadowTable &Table = Known->Map.shadow();
    if (Error E = Shadow.stage(Table, takeStalePages(State, Table)))
      return E;
  }

  abi::Launch &Header = Plan.Header;
  Header.Queue = State.Queue;
  Header.AllowUnknown = Request.AllowUnknown;
  if (std::optional<Image::Kernel> Kernel =
          I.findKernel(Request.Region.KernelName);
      Kernel && Request.DynamicStackSize)
    Header.StackLimit = Header.StackSize - std::min(Kernel->Info.StackReserve,
                                                    Header.StackSize / 2);
  return Shadow.upload().moveInto(Header.Shadow);
}

Expected<LaunchPlan> LaunchPlanner::plan(Device &D, const Image &I,
                                         const LaunchRequest &Request,
                                         bool IsChecked) {
  DeviceState &State = stateOf(D);
  Lock Guard(State.UploadMutex);
  Expected<LaunchPlan> Plan = State.Resources.plan(I, Request);
  if (Plan && IsChecked)
    if (Error E = enableChecks(*Plan, State, I, Request))
      return E;
  return Plan;
}
