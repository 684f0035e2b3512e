//===- MemoryApi.cpp - HSA calls about pools and allocations --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/Runtime.h"

#include <unistd.h>

using namespace amdgpusim;
using namespace llvm;

namespace {

/// A pool's handle is its agent's, times NumKinds, plus its kind.
struct Pool {
  enum KindTy { Fine, Kernarg, Coarse, Lds, NumKinds };

  hsa_agent_t Agent;
  KindTy Kind;

  hsa_amd_memory_pool_t handle() const {
    return {Agent.handle * NumKinds + Kind};
  }
  bool isSystem() const { return Agent.handle == Runtime::Cpu.handle; }

  /// ROCr offers fine-grained VRAM only on GPUs that xGMI joins, as it does the
  /// APUs of a node.
  bool exists(const Architecture &Arch) const {
    if (isSystem())
      return Kind != Lds;
    return Kind >= Coarse || (Kind == Fine && Arch.IsApu);
  }

  static std::optional<Pool> find(const Runtime &Machine,
                                  hsa_amd_memory_pool_t Handle) {
    Pool Named = {{Handle.handle / NumKinds}, KindTy(Handle.handle % NumKinds)};
    if (Machine.isAgent(Named.Agent) && Named.exists(Machine.Arch))
      return Named;
    return std::nullopt;
  }

  uint64_t size(const Architecture &Arch) const {
    if (isSystem())
      return uint64_t(::sysconf(_SC_PHYS_PAGES)) * ::getpagesize();
    return Kind == Lds ? Arch.MaxLdsBytes : Arch.MemoryBytes;
  }

  uint32_t flags() const {
    constexpr uint32_t OfKind[] = {
        HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED,
        HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED |
            HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT,
        HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, 0};
    return OfKind[Kind];
  }

  /// Without a large BAR, the CPU can never reach VRAM.
  hsa_amd_memory_pool_access_t accessFrom(hsa_agent_t Other,
                                          bool HasLargeBar) const {
    if (Other.handle == Agent.handle)
      return HSA_AMD_MEMORY_POOL_ACCESS_ALLOWED_BY_DEFAULT;
    if (Kind == Lds || (Other.handle == Runtime::Cpu.handle && !HasLargeBar))
      return HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
    return HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT;
  }
};

} // namespace

static constexpr auto InvalidPool =
    hsa_status_t(HSA_STATUS_ERROR_INVALID_MEMORY_POOL);

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t Agent, hsa_status_t (*Visit)(hsa_amd_memory_pool_t, void *),
    void *Data) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Machine->isAgent(Agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!Visit)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  static constexpr Pool::KindTy OfCpu[] = {Pool::Fine, Pool::Kernarg,
                                           Pool::Coarse},
                                OfGpu[] = {Pool::Coarse, Pool::Fine, Pool::Lds};
  for (auto Kind : Machine->deviceOf(Agent) ? OfGpu : OfCpu)
    if (Pool Candidate = {Agent, Kind}; Candidate.exists(Machine->Arch))
      if (hsa_status_t Status = Visit(Candidate.handle(), Data))
        return Status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t Handle,
                                          hsa_amd_memory_pool_info_t Attribute,
                                          void *Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  std::optional<Pool> Found = Pool::find(*Machine, Handle);
  if (!Found)
    return InvalidPool;

  bool IsGlobal = Found->Kind != Pool::Lds;
  switch (rawValue(Attribute)) {
  case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
    return answer<uint32_t>(Out, IsGlobal ? HSA_AMD_SEGMENT_GLOBAL
                                          : HSA_AMD_SEGMENT_GROUP);
  case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
    return answer<uint32_t>(Out, Found->flags());
  case HSA_AMD_MEMORY_POOL_INFO_SIZE:
  case HSA_AMD_MEMORY_POOL_INFO_ALLOC_MAX_SIZE:
    return answer<size_t>(Out, Found->size(Machine->Arch));
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED:
    return answer<bool>(Out, IsGlobal);
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE:
  case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT:
    return answer<size_t>(Out, IsGlobal ? PageSize : 0);
  case HSA_AMD_MEMORY_POOL_INFO_ACCESSIBLE_BY_ALL:
    return answer<bool>(Out, Found->isSystem());
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(
    hsa_agent_t Agent, hsa_amd_memory_pool_t Handle,
    hsa_amd_agent_memory_pool_info_t Attribute, void *Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Machine->isAgent(Agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  std::optional<Pool> Found = Pool::find(*Machine, Handle);
  if (!Found)
    return InvalidPool;

  hsa_amd_memory_pool_access_t Access =
      Found->accessFrom(Agent, Machine->Options.LargeBar);
  switch (rawValue(Attribute)) {
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS:
    return answer<uint32_t>(Out, Access);
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS:
    return answer<uint32_t>(
        Out, Access == HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT);
  case HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO: {
    hsa_amd_memory_pool_link_info_t Link = {};
    bool IsPcie = Found->isSystem() && !Machine->Arch.IsApu;
    Link.link_type =
        IsPcie ? HSA_AMD_LINK_INFO_TYPE_PCIE : HSA_AMD_LINK_INFO_TYPE_XGMI;
    Link.atomic_support_32bit = Link.atomic_support_64bit =
        !IsPcie || Machine->Options.PcieAtomics;
    return answer<decltype(Link)>(Out, Link);
  }
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

static hsa_status_t answerAddress(void **Out, Expected<uint64_t> Address) {
  if (Address) {
    *Out = reinterpret_cast<void *>(*Address);
    return HSA_STATUS_SUCCESS;
  }
  std::string Reason = toString(Address.takeError());
  if (Runtime::instance().Options.Verbose)
    printNote(Reason);
  return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t Handle,
                                          size_t Size, uint32_t Flags,
                                          void **Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  std::optional<Pool> Found = Pool::find(*Machine, Handle);
  if (!Found)
    return InvalidPool;
  if (!Size || Flags || !Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (Found->Kind == Pool::Lds || Size > Found->size(Machine->Arch))
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;

  if (std::optional<unsigned> Device = Machine->deviceOf(Found->Agent))
    return answerAddress(Out, Machine->Memory.allocateVram(*Device, Size));
  return answerAddress(Out, Machine->Memory.allocateSystem(Size));
}

hsa_status_t hsa_amd_memory_pool_free(void *Pointer) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  auto Address = reinterpret_cast<uint64_t>(Pointer);
  std::optional<Allocation> Found = Machine->Memory.find(Address);
  if (!Pointer || (Found && Found->Kind != Allocation::Code &&
                   Machine->Memory.free(Address)))
    return HSA_STATUS_SUCCESS;
  return HSA_STATUS_ERROR_INVALID_ALLOCATION;
}

/// The GPUs among \p Agents, or nothing if one is no agent.
static std::optional<DeviceSet> devicesOf(const Runtime &Machine,
                                          ArrayRef<hsa_agent_t> Agents) {
  DeviceSet Devices = 0;
  for (hsa_agent_t Agent : Agents) {
    if (!Machine.isAgent(Agent))
      return std::nullopt;
    if (std::optional<unsigned> Device = Machine.deviceOf(Agent))
      Devices |= DeviceSet(1) << *Device;
  }
  return Devices;
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t NumAgents,
                                         const hsa_agent_t *Agents,
                                         const uint32_t *Flags,
                                         const void *Pointer) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!NumAgents || !Agents || Flags || !Pointer)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::optional<DeviceSet> Devices = devicesOf(*Machine, {Agents, NumAgents});
  if (!Devices)
    return HSA_STATUS_ERROR_INVALID_AGENT;
  auto Address = reinterpret_cast<uint64_t>(Pointer);
  return Machine->Memory.allowAccess(Address, *Devices) ? HSA_STATUS_SUCCESS
                                                        : HSA_STATUS_ERROR;
}

hsa_status_t hsa_amd_memory_lock(void *Pointer, size_t Size,
                                 hsa_agent_t *Agents, int NumAgents,
                                 void **Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Pointer || !Size || !Out || NumAgents < 0 || !Agents != !NumAgents)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::optional<DeviceSet> Devices =
      Agents ? devicesOf(*Machine, {Agents, size_t(NumAgents)}) : AllDevices;
  if (!Devices)
    return HSA_STATUS_ERROR_INVALID_AGENT;
  auto Address = reinterpret_cast<uint64_t>(Pointer);
  return answerAddress(Out, Machine->Memory.lock(Address, Size, *Devices));
}

hsa_status_t hsa_amd_memory_unlock(void *Pointer) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  Machine->Memory.unlock(reinterpret_cast<uint64_t>(Pointer));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void *Pointer,
                                  hsa_amd_pointer_info_t *Out,
                                  void *(*Allocate)(size_t),
                                  uint32_t *NumAgents, hsa_agent_t **Agents) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Pointer || !Out ||
      Out->size < offsetof(hsa_amd_pointer_info_t, userData))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;

  // The caller's structure may be of an older and shorter version.
  hsa_amd_pointer_info_t Info = {};
  Info.size = std::min<size_t>(Out->size, sizeof(Info));
  DeviceSet Devices = 0;
  if (auto Found = Machine->Memory.find(reinterpret_cast<uint64_t>(Pointer))) {
    bool IsLocked = Found->Kind == Allocation::Locked;
    Info.type =
        IsLocked ? HSA_EXT_POINTER_TYPE_LOCKED : HSA_EXT_POINTER_TYPE_HSA;
    Info.agentBaseAddress = reinterpret_cast<void *>(Found->Address);
    Info.hostBaseAddress = reinterpret_cast<void *>(Found->HostAddress);
    Info.sizeInBytes = Found->Size;
    Info.agentOwner =
        Found->isOnDevice() ? Runtime::gpu(Found->Device) : Runtime::Cpu;
    Info.global_flags = Found->isOnDevice()
                            ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED
                            : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
    Devices = Machine->Memory.pageTable().access(Found->Address);
  }
  std::memcpy(Out, &Info, Info.size);

  if (!Allocate || !NumAgents || !Agents)
    return HSA_STATUS_SUCCESS;
  *NumAgents = 0;
  *Agents = static_cast<hsa_agent_t *>(
      Allocate(Machine->Options.Devices * sizeof(hsa_agent_t)));
  if (!*Agents)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  for (unsigned Device = 0; Device < Machine->Options.Devices; ++Device)
    if (Devices >> Device & 1)
      (*Agents)[(*NumAgents)++] = Runtime::gpu(Device);
  return HSA_STATUS_SUCCESS;
}
