//===- Driver.cpp - One process's view of the kernel driver ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "kfd/Driver.h"

#include "common/Messages.h"
#include "kfd/SvmCall.h"
#include "loader/Startup.h"

#include "llvm/Support/FormatVariadic.h"

#include <sys/mman.h>

using namespace llvm;

namespace amdgpusim::kfd {

Expected<Driver *> Driver::create() {
  Expected<Config> Options = readConfig();
  if (!Options)
    return Options.takeError();
  Expected<Statistics &> Stats = startStatistics(*Options);
  if (!Stats)
    return Stats.takeError();
  int File = ::memfd_create("kfd", MFD_CLOEXEC);
  if (File < 0)
    return createFileError("/dev/kfd", errnoAsErrorCode());
  Expected<Pages> Doorbells = Buffers::setUpFile(File);
  if (!Doorbells)
    return createFileError("/dev/kfd", Doorbells.takeError());
  return new Driver(std::move(*Options), *Stats, File, std::move(*Doorbells));
}

Driver::Driver(Config Settings, Statistics &Stats, int File, Pages Doorbells)
    : Options(std::move(Settings)), Arch(cantFail(Options.architecture())),
      Nodes(Arch, Options), File(File),
      Memory(Arch, Nodes, Stats, File, std::move(Doorbells)),
      Kernels(Options, Memory.Table, Memory.Code, Stats),
      Rings(Arch, Nodes, Memory, Interrupts, Kernels) {
  // The host cannot read the addresses of VRAM, which keeps them out.
  if (Options.hasXnack(Arch))
    Memory.Table.enableXnack(/*Vram=*/{});
}

Status Driver::checkGpu(uint32_t GpuId) const {
  return Nodes.deviceOf(GpuId) ? 0 : EINVAL;
}

Status
Driver::getApertures(kfd_ioctl_get_process_apertures_new_args &Call) const {
  auto *List = reinterpret_cast<kfd_process_device_apertures *>(
      Call.kfd_process_device_apertures_ptr);
  const unsigned Count = std::min<uint64_t>(Call.num_of_nodes, Options.Devices);
  Call.num_of_nodes = Count ? Count : Options.Devices;
  for (unsigned Device = 0; Device < Count; ++Device) {
    kfd_process_device_apertures &Gpu = List[Device] = {};
    Gpu.gpu_id = Topology::gpuId(Device);
    Gpu.lds_base = Make_64(Arch.LdsAperture, 0);
    Gpu.lds_limit = Gpu.lds_base + UINT32_MAX;
    Gpu.scratch_base = Make_64(Arch.ScratchAperture, 0);
    Gpu.scratch_limit = Gpu.scratch_base + UINT32_MAX;
    Gpu.gpuvm_base = 4 * PageSize;
    // With less, ROCr searches low addresses, where the host's ASan has its
    // shadow, and never returns.
    Gpu.gpuvm_limit = maskTrailingOnes<uint64_t>(47);
  }
  return 0;
}

/// A negative mode asks for the present one. HSA_XNACK, which is all that ROCr
/// goes by, has been heeded already.
Status Driver::setXnack(kfd_ioctl_set_xnack_mode_args &Call) const {
  const bool IsOn = Memory.Table.hasXnack();
  if (Call.xnack_enabled >= 0 && bool(Call.xnack_enabled) != IsOn)
    return EPERM;
  Call.xnack_enabled = IsOn;
  return 0;
}

static Status getClocks(kfd_ioctl_get_clock_counters_args &Call) {
  Call.gpu_clock_counter = timestamp();
  Call.system_clock_freq = std::nano::den;
  Call.cpu_clock_counter = Call.system_clock_counter =
      Call.gpu_clock_counter * (std::nano::den / TimestampHz);
  return 0;
}

/// HIP has ROCr ask at its start. Zeros describe one pipe and one bank.
static Status getTiling(kfd_ioctl_get_tile_config_args &Call) {
  Call.num_tile_configs = Call.num_macro_tile_configs = 0;
  Call.gb_addr_config = Call.num_banks = Call.num_ranks = 0;
  return 0;
}

static Status refuse(unsigned long Request) {
  static constexpr std::pair<unsigned, const char *> Known[] = {
      {_IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES), "GET_PROCESS_APERTURES"},
      {_IOC_NR(AMDKFD_IOC_GET_QUEUE_WAVE_STATE), "GET_QUEUE_WAVE_STATE"},
      {_IOC_NR(AMDKFD_IOC_GET_DMABUF_INFO), "GET_DMABUF_INFO"},
      {_IOC_NR(AMDKFD_IOC_IMPORT_DMABUF), "IMPORT_DMABUF"},
      {_IOC_NR(AMDKFD_IOC_ALLOC_QUEUE_GWS), "ALLOC_QUEUE_GWS"},
      {_IOC_NR(AMDKFD_IOC_SMI_EVENTS), "SMI_EVENTS"},
      {_IOC_NR(AMDKFD_IOC_CRIU_OP), "CRIU_OP"},
      {0x24, "EXPORT_DMABUF"},
      {0x26, "DBG_TRAP"},
      {0x80, "IPC_IMPORT_HANDLE"},
      {0x81, "IPC_EXPORT_HANDLE"},
      {0x84, "RLC_SPM"},
      {0x85, "PC_SAMPLE"}};
  std::string Name = formatv("{0:x8}", uint32_t(Request));
  for (auto [Number, Text] : Known)
    if (_IOC_TYPE(Request) == AMDKFD_IOCTL_BASE && _IOC_NR(Request) == Number)
      Name = std::string("AMDKFD_IOC_") + Text;
  printError("the driver call " + Name + " is not simulated");
  return ENOTTY;
}

template <typename T> static T &as(void *Arguments) {
  return *static_cast<T *>(Arguments);
}

Status Driver::call(unsigned long Request, void *Args) {
  if (_IOC_TYPE(Request) != AMDKFD_IOCTL_BASE)
    return refuse(Request);
  if (!Args)
    return EFAULT;
  // The size is no part of a call's identity: arguments grow with each version.
  switch (_IOC_NR(Request)) {
  case _IOC_NR(AMDKFD_IOC_GET_VERSION):
    as<kfd_ioctl_get_version_args>(Args) = {1, InterfaceMinorVersion};
    return 0;
  case RuntimeEnableCall:
    // Otherwise ROCr would act as a debugger, to write a core file of the GPU.
    as<RuntimeEnableArguments>(Args).Capabilities = DumpsCore;
    return 0;
  case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW):
    return getApertures(as<kfd_ioctl_get_process_apertures_new_args>(Args));
  case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS):
    return getClocks(as<kfd_ioctl_get_clock_counters_args>(Args));
  case _IOC_NR(AMDKFD_IOC_GET_TILE_CONFIG):
    return getTiling(as<kfd_ioctl_get_tile_config_args>(Args));
  case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE):
    return setXnack(as<kfd_ioctl_set_xnack_mode_args>(Args));

  case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU):
    return Memory.allocate(as<kfd_ioctl_alloc_memory_of_gpu_args>(Args));
  case _IOC_NR(AMDKFD_IOC_FREE_MEMORY_OF_GPU):
    return Memory.free(as<kfd_ioctl_free_memory_of_gpu_args>(Args).handle);
  case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU):
    return Memory.map(as<kfd_ioctl_map_memory_to_gpu_args>(Args));
  case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU):
    return Memory.unmap(as<kfd_ioctl_unmap_memory_from_gpu_args>(Args));
  case _IOC_NR(AMDKFD_IOC_AVAILABLE_MEMORY):
    return Memory.available(as<kfd_ioctl_get_available_memory_args>(Args));
  case _IOC_NR(AMDKFD_IOC_SVM):
    return callSvm(as<kfd_ioctl_svm_args>(Args), Memory, Nodes);

  case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE):
    return Rings.create(as<kfd_ioctl_create_queue_args>(Args));
  case _IOC_NR(AMDKFD_IOC_UPDATE_QUEUE):
    return Rings.update(as<kfd_ioctl_update_queue_args>(Args));
  case _IOC_NR(AMDKFD_IOC_DESTROY_QUEUE):
    return Rings.destroy(as<kfd_ioctl_destroy_queue_args>(Args).queue_id);

  case _IOC_NR(AMDKFD_IOC_CREATE_EVENT):
    return Interrupts.create(as<kfd_ioctl_create_event_args>(Args));
  case _IOC_NR(AMDKFD_IOC_DESTROY_EVENT):
    return Interrupts.destroy(as<kfd_ioctl_destroy_event_args>(Args).event_id);
  case _IOC_NR(AMDKFD_IOC_RESET_EVENT):
    return Interrupts.reset(as<kfd_ioctl_reset_event_args>(Args).event_id);
  // The host has changed a signal, or has given a GPU something to do.
  case _IOC_NR(AMDKFD_IOC_SET_EVENT):
    Rings.wake();
    return Interrupts.set(as<kfd_ioctl_set_event_args>(Args).event_id);
  case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS):
    Rings.wake();
    return Interrupts.wait(as<kfd_ioctl_wait_events_args>(Args));

  // These set up what the simulated GPU does without: page directories, cache
  // policies, a choice of compute units, and the runtime's trap handler, whose
  // work of raising the queue's exception it does itself.
  case _IOC_NR(AMDKFD_IOC_ACQUIRE_VM):
    return checkGpu(as<kfd_ioctl_acquire_vm_args>(Args).gpu_id);
  case _IOC_NR(AMDKFD_IOC_SET_MEMORY_POLICY):
    return checkGpu(as<kfd_ioctl_set_memory_policy_args>(Args).gpu_id);
  case _IOC_NR(AMDKFD_IOC_SET_SCRATCH_BACKING_VA):
    return checkGpu(as<kfd_ioctl_set_scratch_backing_va_args>(Args).gpu_id);
  case _IOC_NR(AMDKFD_IOC_SET_TRAP_HANDLER):
    return checkGpu(as<kfd_ioctl_set_trap_handler_args>(Args).gpu_id);
  case _IOC_NR(AMDKFD_IOC_SET_CU_MASK):
    return Rings.exists(as<kfd_ioctl_set_cu_mask_args>(Args).queue_id) ? 0
                                                                       : EFAULT;
  default:
    return refuse(Request);
  }
}

} // namespace amdgpusim::kfd
