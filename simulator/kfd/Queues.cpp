//===- Queues.cpp - The queues of a process -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "kfd/Queues.h"

#include "common/Messages.h"
#include "kfd/ComputeQueue.h"
#include "kfd/CopyQueue.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace amdgpusim::kfd {

/// What a doorbell holds until it is rung.
static constexpr uint64_t Silent = UINT64_MAX;

Queues::Queues(const Architecture &Arch, const Topology &Nodes, Buffers &Memory,
               Events &Interrupts, Scheduler &Kernels)
    : Nodes(Nodes), Gpus{Arch,
                         Memory,
                         Interrupts,
                         Kernels,
                         [this] { wake(); },
                         [this](unsigned Device, const Fault &Cause) {
                           std::unique_lock Lock(NewsMutex);
                           Faults.emplace_back(Device, Cause);
                           Lock.unlock();
                           wake();
                         }} {}

Status Queues::create(kfd_ioctl_create_queue_args &Call) {
  std::optional<unsigned> Device = Nodes.deviceOf(Call.gpu_id);
  if (!Device || !isPowerOf2_32(Call.ring_size))
    return EINVAL;
  std::shared_ptr<UserQueue> New;
  if (Call.queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL) {
    New = std::make_shared<ComputeQueue>(Gpus, *Device, Call);
  } else if (Call.queue_type == KFD_IOC_QUEUE_TYPE_SDMA) {
    New = std::make_shared<CopyQueue>(Gpus, *Device, Call);
  } else {
    printError("queues of type " + Twine(Call.queue_type) +
               " are not simulated");
    return EINVAL;
  }

  std::lock_guard Lock(Mutex);
  uint32_t Id = 0;
  while (All.count(Id))
    ++Id;
  if (Id == Buffers::DoorbellsPerDevice)
    return ENOMEM;
  Call.queue_id = Id;
  Call.doorbell_offset = Buffers::doorbellOffset(*Device, Id);
  uint64_t &Doorbell = Gpus.Memory.doorbell(Call.doorbell_offset) = Silent;
  All.emplace(
      Id, Entry{std::move(New), *Device, Doorbell, Call.queue_percentage != 0});
  if (!Watcher.joinable())
    Watcher = std::thread([this] { watchDoorbells(); });
  return 0;
}

Status Queues::update(const kfd_ioctl_update_queue_args &Call) {
  std::lock_guard Lock(Mutex);
  auto Found = All.find(Call.queue_id);
  if (Found == All.end())
    return EFAULT;
  Found->second.IsActive = Call.queue_percentage != 0;
  return 0;
}

Status Queues::destroy(uint32_t Id) {
  std::unique_lock Lock(Mutex);
  auto Removed = All.extract(Id);
  Lock.unlock();
  if (!Removed)
    return EINVAL;
  Removed.mapped().Queue->halt();
  return 0;
}

bool Queues::exists(uint32_t Id) {
  std::lock_guard Lock(Mutex);
  return All.count(Id);
}

void Queues::wake() {
  std::unique_lock Lock(NewsMutex);
  IsWoken = true;
  Lock.unlock();
  HasNews.notify_one();
}

/// After a memory fault, the driver takes all of the process's queues off that
/// GPU, and only then tells the runtime.
void Queues::evict(unsigned Device, const Fault &Cause) {
  std::lock_guard Lock(Mutex);
  if (Evicted >> Device & 1)
    return;
  Evicted |= DeviceSet(1) << Device;
  for (auto &[Id, E] : All)
    if (E.Device == Device)
      E.Queue->halt();

  if (Gpus.Kernels.options().Verbose)
    printNote(Cause.Description);
  kfd_hsa_memory_exception_data Report = {};
  Report.gpu_id = Topology::gpuId(Device);
  Report.va = alignDown(Cause.Address, PageSize);
  Report.failure.NoExecute = Cause.Kind == FaultKind::Fetch;
  Report.failure.NotPresent = !Report.failure.NoExecute;
  Gpus.Interrupts.reportFault(Report);
}

/// Returns whether any queue went on.
bool Queues::pollAll() {
  std::lock_guard Lock(Mutex);
  bool HasAdvanced = false;
  for (auto &[Id, E] : All) {
    if (!E.IsActive || (Evicted >> E.Device & 1))
      continue;
    std::optional<uint64_t> Rung;
    if (__atomic_load_n(&E.Doorbell, __ATOMIC_RELAXED) != Silent) {
      Rung = __atomic_exchange_n(&E.Doorbell, Silent, __ATOMIC_ACQUIRE);
      // The real driver is told of each munmap. We look before each new task.
      Gpus.Memory.Svm.forgetUnmapped();
      Gpus.Memory.Table.forgetPageableMemory();
    }
    HasAdvanced |= E.Queue->poll(Rung);
  }
  return HasAdvanced;
}

void Queues::watchDoorbells() {
  constexpr std::chrono::microseconds Shortest = 10us, Longest = 2ms;
  for (auto Pause = Shortest;; Pause = std::min(Pause + Pause / 4, Longest)) {
    while (pollAll())
      Pause = Shortest;

    std::unique_lock Lock(NewsMutex);
    if (HasNews.wait_for(Lock, Pause, [&] { return IsWoken; }))
      Pause = Shortest;
    IsWoken = false;
    auto Raised = std::exchange(Faults, {});
    Lock.unlock();
    for (const auto &[Device, Cause] : Raised)
      evict(Device, Cause);
  }
}

} // namespace amdgpusim::kfd
