//===- PluginDevice.cpp - A plugin's device, as ours ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PluginDevice.h"
#include "ExclusiveAccess.h"
#include "SharedVirtualMemory.h"
#include "hsa.h"
#include "hsa_ext_amd.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/BuryPointer.h"
#include <thread>

using namespace llvm;
using namespace omptarget_asan;

/// What allocate() has given out, on any device.
static Accessor<DenseSet<uint64_t>> ownBlocks() {
  static auto *Blocks = new ProtectedObj<DenseSet<uint64_t>>;
  return Blocks->getExclusiveAccessor();
}

static TargetAllocTy allocKindOf(MemoryKind Kind) {
  switch (Kind) {
  case MemoryKind::Device:
    return TARGET_ALLOC_DEVICE;
  case MemoryKind::Pinned:
    return TARGET_ALLOC_HOST;
  case MemoryKind::Shared:
    return TARGET_ALLOC_SHARED;
  }
  llvm_unreachable("unknown kind");
}

/// By their agents.
static Accessor<DenseMap<uint64_t, PluginDevice *>> allDevices() {
  static auto *Devices = new ProtectedObj<DenseMap<uint64_t, PluginDevice *>>;
  return Devices->getExclusiveAccessor();
}

PluginDevice::PluginDevice(GenericDevice &Generic, uint64_t Agent)
    : Generic(Generic), Agent(Agent) {
  allDevices()->try_emplace(Agent, this);
}

PluginDevice::~PluginDevice() { allDevices()->erase(Agent); }

bool PluginDevice::hasAny() { return !allDevices()->empty(); }

SmallVector<uint64_t> PluginDevice::agents() {
  return to_vector(make_first_range(*allDevices()));
}

int PluginDevice::numberOf(uint64_t Agent) {
  PluginDevice *D = allDevices()->lookup(Agent);
  return D ? D->number() : -1;
}

int PluginDevice::number() const {
  return Generic.Plugin.getUserId(Generic.getDeviceId());
}

Expected<uint64_t> PluginDevice::allocate(uint64_t Size, MemoryKind Kind) {
  Expected<void *> Pointer =
      Generic.dataAllocUnchecked(Size, nullptr, allocKindOf(Kind));
  if (!Pointer)
    return Pointer.takeError();
  ownBlocks()->insert(addressOf(*Pointer));
  return addressOf(*Pointer);
}

Error PluginDevice::release(uint64_t Address, MemoryKind Kind) {
  ownBlocks()->erase(Address);
  return Generic.dataDeleteUnchecked(reinterpret_cast<void *>(Address),
                                     allocKindOf(Kind));
}

Error PluginDevice::write(ArrayRef<Patch> Patches) {
  __tgt_async_info Stream;
  Error E = Error::success();
  for (const Patch &P : Patches)
    E = joinErrors(std::move(E),
                   Generic.dataSubmit(reinterpret_cast<void *>(P.Address),
                                      P.Bytes.data(), P.Bytes.size(), &Stream));
  if (Stream.Queue)
    E = joinErrors(std::move(E), Generic.synchronize(&Stream));
  return E;
}

Error PluginDevice::read(uint64_t Address, MutableArrayRef<char> Bytes) {
  return Generic.dataRetrieve(Bytes.data(), reinterpret_cast<void *>(Address),
                              Bytes.size(), nullptr);
}

Error PluginDevice::clear(Range Bytes) {
  // Only the first zeros cross the link. The device doubles them.
  uint64_t Done = std::min<uint64_t>(Bytes.size(), 1 << 20);
  Error E = Device::clear({Bytes.Begin, Bytes.Begin + Done});
  __tgt_async_info Stream;
  for (; Done < Bytes.size(); Done *= 2)
    E = joinErrors(
        std::move(E),
        Generic.dataExchange(abi::objectAt<void>(Bytes.Begin), Generic,
                             abi::objectAt<void>(Bytes.Begin + Done),
                             std::min(Done, Bytes.size() - Done), &Stream));
  if (Stream.Queue)
    E = joinErrors(std::move(E), Generic.synchronize(&Stream));
  return E;
}

bool PluginDevice::tryRead(uint64_t Address, MutableArrayRef<char> Bytes) {
  using namespace std::chrono_literals;
  if (LaunchesInFlight)
    return false;
  // Another thread or library may yet put a copy that waits ahead of ours.
  auto Deadline = std::chrono::steady_clock::now() + 2s;
  auto Buffer = std::make_unique<char[]>(Bytes.size());
  __tgt_async_info Stream;
  bool HasFailed = errorToBool(Generic.dataRetrieve(
      Buffer.get(), reinterpret_cast<void *>(Address), Bytes.size(), &Stream));
  while (!HasFailed && Stream.Queue) {
    std::this_thread::sleep_for(20us);
    bool IsLate = std::chrono::steady_clock::now() > Deadline;
    HasFailed =
        errorToBool(Generic.queryAsync(&Stream)) || (IsLate && Stream.Queue);
  }
  if (HasFailed) {
    // The copy may still come.
    BuryPointer(Buffer.release());
    return false;
  }
  std::copy_n(Buffer.get(), Bytes.size(), Bytes.begin());
  return true;
}

std::optional<Range> PluginDevice::findReachableMemory(uint64_t Address) {
  hsa_amd_pointer_info_t Info = {};
  Info.size = sizeof(Info);
  if (hsa_amd_pointer_info(reinterpret_cast<void *>(Address), &Info, nullptr,
                           nullptr, nullptr) != HSA_STATUS_SUCCESS ||
      Info.type == HSA_EXT_POINTER_TYPE_UNKNOWN)
    return findSharedVirtualMemory(Agent, Address);
  // Locked memory may have another address on the device than on the host.
  Range Reachable = {addressOf(Info.agentBaseAddress),
                     addressOf(Info.agentBaseAddress) + Info.sizeInBytes};
  if (!Reachable.contains(Address) || ownBlocks()->contains(Reachable.Begin))
    return std::nullopt;
  return Reachable;
}

void PluginDevice::setImage(int32_t Id, const Image &I) {
  std::lock_guard Guard(Mutex);
  Images[Id] = &I;
}

const Image *PluginDevice::findImage(int32_t Id) {
  std::lock_guard Guard(Mutex);
  return Images.lookup(Id);
}
