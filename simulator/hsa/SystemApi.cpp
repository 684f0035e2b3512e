//===- SystemApi.cpp - HSA calls about the system and its agents ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/Queue.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

using namespace amdgpusim;
using namespace llvm;

/// From a later version of the API than the headers.
static constexpr uint32_t AgentInfoTimestampFrequency = 0xA016;
static constexpr uint32_t AgentInfoNumXcc = 0xA111;
static constexpr uint32_t SystemInfoXnackEnabled = 0x206;

static constexpr hsa_isa_t OwnIsa = {1}, GenericIsa = {2};

hsa_status_t hsa_init() { return Runtime::acquire(); }
hsa_status_t hsa_shut_down() { return Runtime::release(); }

hsa_status_t hsa_status_string(hsa_status_t Status, const char **Text) {
  static constexpr std::pair<uint32_t, const char *> Known[] = {
      {HSA_STATUS_SUCCESS, "HSA_STATUS_SUCCESS: no error"},
      {HSA_STATUS_INFO_BREAK, "HSA_STATUS_INFO_BREAK: a traversal was ended"},
      {HSA_STATUS_ERROR, "HSA_STATUS_ERROR: the call failed"},
      {HSA_STATUS_ERROR_INVALID_ARGUMENT,
       "HSA_STATUS_ERROR_INVALID_ARGUMENT: an argument is not valid"},
      {HSA_STATUS_ERROR_INVALID_QUEUE_CREATION,
       "HSA_STATUS_ERROR_INVALID_QUEUE_CREATION: the agent has no such queue"},
      {HSA_STATUS_ERROR_INVALID_ALLOCATION,
       "HSA_STATUS_ERROR_INVALID_ALLOCATION: the allocation is not valid"},
      {HSA_STATUS_ERROR_INVALID_AGENT,
       "HSA_STATUS_ERROR_INVALID_AGENT: there is no such agent"},
      {HSA_STATUS_ERROR_INVALID_SIGNAL,
       "HSA_STATUS_ERROR_INVALID_SIGNAL: there is no such signal"},
      {HSA_STATUS_ERROR_INVALID_QUEUE,
       "HSA_STATUS_ERROR_INVALID_QUEUE: there is no such queue"},
      {HSA_STATUS_ERROR_OUT_OF_RESOURCES,
       "HSA_STATUS_ERROR_OUT_OF_RESOURCES: there is not enough memory"},
      {HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
       "HSA_STATUS_ERROR_INVALID_PACKET_FORMAT: a packet is malformed"},
      {HSA_STATUS_ERROR_NOT_INITIALIZED,
       "HSA_STATUS_ERROR_NOT_INITIALIZED: hsa_init has not been called"},
      {HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS,
       "HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS: the arguments conflict"},
      {HSA_STATUS_ERROR_INVALID_ISA,
       "HSA_STATUS_ERROR_INVALID_ISA: there is no such instruction set"},
      {HSA_STATUS_ERROR_INVALID_CODE_OBJECT,
       "HSA_STATUS_ERROR_INVALID_CODE_OBJECT: the code object is not valid"},
      {HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER,
       "HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER: there is no such reader"},
      {HSA_STATUS_ERROR_INVALID_EXECUTABLE,
       "HSA_STATUS_ERROR_INVALID_EXECUTABLE: there is no such executable"},
      {HSA_STATUS_ERROR_FROZEN_EXECUTABLE,
       "HSA_STATUS_ERROR_FROZEN_EXECUTABLE: the executable is frozen"},
      {HSA_STATUS_ERROR_INVALID_SYMBOL_NAME,
       "HSA_STATUS_ERROR_INVALID_SYMBOL_NAME: no symbol has that name"},
      {HSA_STATUS_ERROR_INVALID_EXECUTABLE_SYMBOL,
       "HSA_STATUS_ERROR_INVALID_EXECUTABLE_SYMBOL: there is no such symbol"},
      {HSA_STATUS_ERROR_EXCEPTION,
       "HSA_STATUS_ERROR_EXCEPTION: a kernel raised a hardware exception"},
      {HSA_STATUS_ERROR_INVALID_MEMORY_POOL,
       "HSA_STATUS_ERROR_INVALID_MEMORY_POOL: there is no such pool"},
      {HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION,
       "HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION: a kernel used an address "
       "outside its apertures"},
      {HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION,
       "HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION: an instruction cannot run"}};
  for (auto [Code, Description] : Known)
    if (Code == rawValue(Status))
      return answer<const char *>(static_cast<void *>(Text), Description);
  return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t Attribute, void *Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  switch (rawValue(Attribute)) {
  case HSA_SYSTEM_INFO_VERSION_MAJOR:
  case HSA_SYSTEM_INFO_VERSION_MINOR:
    return answer<uint16_t>(Out, 1);
  case HSA_SYSTEM_INFO_TIMESTAMP:
    return answer<uint64_t>(Out, timestamp());
  case HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY:
    return answer<uint64_t>(Out, TimestampHz);
  case HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED:
    return answer<bool>(Out, true);
  case HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT:
  case SystemInfoXnackEnabled:
    return answer<bool>(Out, Machine->Memory.pageTable().hasXnack());
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t
hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t Handler,
                                      void *Data) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Handler)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Machine->addEventHandler(Handler, Data);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*Visit)(hsa_agent_t, void *),
                                void *Data) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Visit)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  for (hsa_agent_t Agent = Runtime::Cpu; Machine->isAgent(Agent);
       ++Agent.handle)
    if (hsa_status_t Status = Visit(Agent, Data))
      return Status;
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t answerName(void *Out, StringRef Name) {
  std::array<char, 64> Padded = {};
  copy(Name.take_front(Padded.size() - 1), Padded.begin());
  return answer<decltype(Padded)>(Out, Padded);
}

/// "GPU-" and sixteen digits, or "CPU-XX" for an agent that has no identity.
static hsa_status_t answerUuid(void *Out, std::optional<unsigned> Device) {
  std::string Text =
      Device ? "GPU-" + utohexstr(*Device + 1, /*LowerCase=*/true, /*Width=*/16)
             : "CPU-XX";
  std::array<char, 21> Padded = {};
  copy(Text, Padded.begin());
  return answer<decltype(Padded)>(Out, Padded);
}

static hsa_status_t getCpuInfo(uint32_t Attribute, void *Out) {
  switch (Attribute) {
  case HSA_AGENT_INFO_NAME:
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
  case HSA_AGENT_INFO_VENDOR_NAME:
    return answerName(Out, "CPU");
  case HSA_AGENT_INFO_DEVICE:
    return answer<uint32_t>(Out, HSA_DEVICE_TYPE_CPU);
  case HSA_AGENT_INFO_FEATURE:
    return answer<uint32_t>(Out, 0);
  case HSA_AGENT_INFO_PROFILE:
    return answer<uint32_t>(Out, HSA_PROFILE_FULL);
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

/// The attributes of a GPU that are 32-bit numbers.
static std::optional<uint32_t> getGpuNumber(const Architecture &Arch,
                                            uint32_t Attribute) {
  const std::pair<uint32_t, uint32_t> Numbers[] = {
      {HSA_AGENT_INFO_DEVICE, HSA_DEVICE_TYPE_GPU},
      {HSA_AGENT_INFO_FEATURE, HSA_AGENT_FEATURE_KERNEL_DISPATCH},
      {HSA_AGENT_INFO_PROFILE, HSA_PROFILE_BASE},
      {HSA_AGENT_INFO_WAVEFRONT_SIZE, Arch.WaveSize},
      {HSA_AGENT_INFO_WORKGROUP_MAX_SIZE, MaxWorkgroupSize},
      {HSA_AGENT_INFO_GRID_MAX_SIZE, UINT32_MAX},
      {HSA_AGENT_INFO_FBARRIER_MAX_SIZE, 32},
      {HSA_AGENT_INFO_QUEUES_MAX, 128},
      {HSA_AGENT_INFO_QUEUE_MIN_SIZE, Queue::MinSize},
      {HSA_AGENT_INFO_QUEUE_MAX_SIZE, Queue::MaxSize},
      {HSA_AGENT_INFO_QUEUE_TYPE, HSA_QUEUE_TYPE_MULTI},
      {HSA_AMD_AGENT_INFO_CHIP_ID, Arch.ChipId},
      {HSA_AMD_AGENT_INFO_CACHELINE_SIZE, CacheLineBytes},
      {HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, Arch.ComputeUnits},
      {HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY, Arch.ClockMHz},
      {HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU, WavesPerComputeUnit},
      {HSA_AMD_AGENT_INFO_NUM_SHADER_ENGINES, Arch.ShaderEngines},
      {AgentInfoNumXcc, Arch.Xccs},
      {HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU, Arch.SimdsPerComputeUnit}};
  for (auto [Key, Value] : Numbers)
    if (Key == Attribute)
      return Value;
  return std::nullopt;
}

static hsa_status_t getGpuInfo(const Architecture &Arch, uint32_t Attribute,
                               void *Out) {
  if (std::optional<uint32_t> Number = getGpuNumber(Arch, Attribute))
    return answer<uint32_t>(Out, *Number);
  switch (Attribute) {
  case HSA_AGENT_INFO_NAME:
    return answerName(Out, Arch.Name);
  case HSA_AGENT_INFO_VENDOR_NAME:
    return answerName(Out, "AMD");
  case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
    return answerName(Out, ("Simulated AMD " + Arch.ProductName).str());
  case HSA_AGENT_INFO_ISA:
    return answer<hsa_isa_t>(Out, OwnIsa);
  case HSA_AGENT_INFO_FAST_F16_OPERATION:
    return answer<bool>(Out, true);
  case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
    return answer<std::array<uint16_t, 3>>(
        Out, {MaxWorkgroupSize, MaxWorkgroupSize, MaxWorkgroupSize});
  case HSA_AGENT_INFO_GRID_MAX_DIM:
    return answer<hsa_dim3_t>(Out, {UINT32_MAX, UINT32_MAX, UINT32_MAX});
  case HSA_AGENT_INFO_CACHE_SIZE:
    return answer<std::array<uint32_t, 4>>(
        Out, {CacheBytes[0], CacheBytes[1], 0, 0});
  case AgentInfoTimestampFrequency:
    return answer<uint64_t>(Out, TimestampHz);
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_agent_get_info(hsa_agent_t Agent, hsa_agent_info_t Attribute,
                                void *Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Machine->isAgent(Agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (rawValue(Attribute) == HSA_AGENT_INFO_NODE)
    return answer<uint32_t>(Out, Agent.handle - Runtime::Cpu.handle);
  if (rawValue(Attribute) == HSA_AGENT_INFO_MACHINE_MODEL)
    return answer<uint32_t>(Out, HSA_MACHINE_MODEL_LARGE);
  if (rawValue(Attribute) == HSA_AMD_AGENT_INFO_UUID)
    return answerUuid(Out, Machine->deviceOf(Agent));
  if (Machine->deviceOf(Agent))
    return getGpuInfo(Machine->Arch, rawValue(Attribute), Out);
  return getCpuInfo(rawValue(Attribute), Out);
}

/// Empty if the GPUs have no such instruction set.
static std::string nameOf(const Runtime &Machine, hsa_isa_t Isa) {
  const Architecture &Arch = Machine.Arch;
  bool HasXnack = Machine.Memory.pageTable().hasXnack();
  if (Isa.handle == OwnIsa.handle)
    return Arch.isaName(Arch.Name, HasXnack);
  if (Isa.handle == GenericIsa.handle && Machine.Options.GenericIsa &&
      !Arch.GenericName.empty())
    return Arch.isaName(Arch.GenericName, HasXnack);
  return {};
}

hsa_status_t hsa_agent_iterate_isas(hsa_agent_t Agent,
                                    hsa_status_t (*Visit)(hsa_isa_t, void *),
                                    void *Data) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Machine->isAgent(Agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!Visit)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (Machine->deviceOf(Agent))
    for (hsa_isa_t Isa : {OwnIsa, GenericIsa})
      if (!nameOf(*Machine, Isa).empty())
        if (hsa_status_t Status = Visit(Isa, Data))
          return Status;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_isa_get_info_alt(hsa_isa_t Isa, hsa_isa_info_t Attribute,
                                  void *Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  std::string Name = nameOf(*Machine, Isa);
  if (Name.empty())
    return HSA_STATUS_ERROR_INVALID_ISA;
  // As in ROCm, the length counts the terminator.
  if (rawValue(Attribute) == HSA_ISA_INFO_NAME_LENGTH)
    return answer<uint32_t>(Out, Name.size() + 1);
  if (rawValue(Attribute) != HSA_ISA_INFO_NAME || !Out)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::memcpy(Out, Name.c_str(), Name.size() + 1);
  return HSA_STATUS_SUCCESS;
}
