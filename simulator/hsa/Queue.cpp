//===- Queue.cpp - The processor of an AQL queue --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/Queue.h"

using namespace llvm;

namespace amdgpusim {

static constexpr uint16_t EmptyHeader = HSA_PACKET_TYPE_INVALID
                                        << HSA_PACKET_HEADER_TYPE;

Expected<std::shared_ptr<Queue>>
Queue::create(Runtime &Machine, unsigned Device, uint32_t Size, uint32_t Type,
              ErrorCallback OnError, void *ErrorData) {
  Expected<uint64_t> Address = Machine.Memory.allocateSystem(
      PageSize + Size * sizeof(hsa_kernel_dispatch_packet_t), DeviceSet(1)
                                                                  << Device);
  if (!Address)
    return Address.takeError();

  auto &Shared = *new (reinterpret_cast<void *>(*Address)) amd_queue_t{};
  std::shared_ptr<Queue> New(
      new Queue(Machine, Device, Shared, OnError, ErrorData));
  auto Ring = [Weak = std::weak_ptr(New)] {
    if (std::shared_ptr<Queue> Self = Weak.lock())
      Self->process();
  };
  uint64_t Doorbell = Machine.Signals.add(std::make_shared<Signal>(0, Ring));

  hsa_queue_t &Header = Shared.hsa_queue;
  Header.type = Type;
  Header.features = HSA_QUEUE_FEATURE_KERNEL_DISPATCH;
  Header.base_address = reinterpret_cast<void *>(*Address + PageSize);
  Header.doorbell_signal = {Doorbell};
  Header.size = Size;
  Header.id = Doorbell;
  Shared.group_segment_aperture_base_hi = Machine.Arch.LdsAperture;
  Shared.private_segment_aperture_base_hi = Machine.Arch.ScratchAperture;
  for (uint32_t I = 0; I < Size; ++I) {
    New->slot(I) = {};
    New->slot(I).header = EmptyHeader;
  }
  return New;
}

Queue::~Queue() {
  Machine.Signals.remove(Shared.hsa_queue.doorbell_signal.handle);
  Machine.Memory.free(reinterpret_cast<uint64_t>(&Shared));
}

hsa_kernel_dispatch_packet_t &Queue::slot(uint64_t Index) const {
  auto *Ring =
      static_cast<hsa_kernel_dispatch_packet_t *>(handle()->base_address);
  return Ring[Index & (handle()->size - 1)];
}

void Queue::close() {
  std::lock_guard Lock(Mutex);
  suspend();
}

void Queue::suspend() {
  IsSuspended = true;
  for (const InFlight &Packet : Packets)
    if (std::shared_ptr<Dispatch> Kernel = Packet.Kernel.lock())
      Kernel->IsCancelled = true;
}

void Queue::fail(uint32_t Status, const std::string &Description) {
  suspend();
  // Hardware would have run this instruction, so the user has to be told.
  bool IsOurs = Status == HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION;
  if (!OnError)
    stop(Description);
  if (IsOurs)
    printError(Description);
  else if (Machine.Options.Verbose)
    printNote(Description);
  Machine.Callbacks.post([Self = shared_from_this(), Status] {
    Self->OnError(hsa_status_t(Status), Self->handle(), Self->ErrorData);
  });
}

void Queue::signalCompletion(hsa_signal_t Completion) {
  // The program may have destroyed it on its way out.
  if (std::shared_ptr<Signal> Done = Machine.Signals.find(Completion.handle))
    Done->add(-1);
}

void Queue::process() {
  for (;;) {
    std::unique_lock Lock(Mutex);
    std::optional<hsa_signal_t> Completion = processOne();
    Lock.unlock();
    if (!Completion)
      return;
    signalCompletion(*Completion);
  }
}

/// Returns nothing if no packet can be processed, and otherwise the signal, if
/// any, that is to be decremented now.
std::optional<hsa_signal_t> Queue::processOne() {
  if (IsSuspended || IsWaiting || Packets.size() == handle()->size)
    return std::nullopt;
  hsa_kernel_dispatch_packet_t &Packet = slot(nextIndex());
  uint16_t Header = __atomic_load_n(&Packet.header, __ATOMIC_ACQUIRE);
  uint8_t Type = Header >> HSA_PACKET_HEADER_TYPE;
  bool WaitsForEarlier = Header >> HSA_PACKET_HEADER_BARRIER & 1;
  if (Type == HSA_PACKET_TYPE_INVALID || (WaitsForEarlier && !Packets.empty()))
    return std::nullopt;

  if (Type == HSA_PACKET_TYPE_KERNEL_DISPATCH)
    return launch(Packet);
  if (Type == HSA_PACKET_TYPE_BARRIER_AND)
    return processBarrier(reinterpret_cast<hsa_barrier_and_packet_t &>(Packet));
  fail(HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
       "packets of type " + std::to_string(Type) + " are not simulated");
  return std::nullopt;
}

std::optional<hsa_signal_t>
Queue::processBarrier(hsa_barrier_and_packet_t &Packet) {
  auto Resume = [Weak = weak_from_this()](int64_t) {
    if (std::shared_ptr<Queue> Self = Weak.lock()) {
      std::unique_lock Lock(Self->Mutex);
      Self->IsWaiting = false;
      ++Self->Satisfied;
      Lock.unlock();
      Self->process();
    }
  };
  for (; Satisfied < std::size(Packet.dep_signal); ++Satisfied) {
    hsa_signal_t Dependency = Packet.dep_signal[Satisfied];
    IsWaiting = Dependency.handle &&
                Machine.signal(Dependency)->defer(Condition(), Resume);
    if (IsWaiting)
      return std::nullopt;
  }
  Satisfied = 0;
  return completeAtOnce(Packet.completion_signal);
}

hsa_signal_t Queue::completeAtOnce(hsa_signal_t Completion) {
  uint64_t Index = nextIndex();
  Packets.emplace_back();
  retire(Index);
  return Completion;
}

void Queue::retire(uint64_t Index) {
  Packets[Index - ReadIndex].IsComplete = true;
  for (; !Packets.empty() && Packets.front().IsComplete; Packets.pop_front())
    __atomic_store_n(&slot(ReadIndex++).header, EmptyHeader, __ATOMIC_RELAXED);
  __atomic_store_n(&Shared.read_dispatch_id, ReadIndex, __ATOMIC_RELEASE);
}

/// ROCr sets scratch memory aside for as many workgroups on each shader engine.
/// If its pool is short, it lets fewer run at once, but one on each compute
/// unit at least.
static bool fitsScratchPool(const Architecture &Arch,
                            const hsa_kernel_dispatch_packet_t &Packet,
                            uint64_t GroupSize) {
  uint64_t PerWave =
      alignTo(uint64_t(Packet.private_segment_size) * Arch.WaveSize,
              Arch.ScratchGranule);
  uint64_t Groups = 1;
  for (auto [Grid, Group] :
       {std::pair(Packet.grid_size_x, Packet.workgroup_size_x),
        std::pair(Packet.grid_size_y, Packet.workgroup_size_y),
        std::pair(Packet.grid_size_z, Packet.workgroup_size_z)})
    Groups =
        std::min<uint64_t>(Groups * divideCeil(Grid, Group), Arch.ComputeUnits);
  Groups = std::min<uint64_t>(alignTo(Groups, Arch.ShaderEngines),
                              Arch.ComputeUnits);
  return PerWave <= Arch.MaxScratchBytesPerWave &&
         Groups * divideCeil(GroupSize, Arch.WaveSize) * PerWave <=
             Arch.Xccs * ScratchPoolBytesPerXcc;
}

hsa_status_t Queue::validate(const hsa_kernel_dispatch_packet_t &Packet) const {
  uint64_t Items = uint64_t(Packet.workgroup_size_x) * Packet.workgroup_size_y *
                   Packet.workgroup_size_z;
  if ((Packet.setup & 3) == 0)
    return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
  if (Items == 0 || Items > MaxWorkgroupSize)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (Packet.group_segment_size > Machine.Arch.MaxLdsBytes)
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  if (!fitsScratchPool(Machine.Arch, Packet, Items))
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  return HSA_STATUS_SUCCESS;
}

std::optional<hsa_signal_t>
Queue::launch(hsa_kernel_dispatch_packet_t &Packet) {
  if (hsa_status_t Status = validate(Packet)) {
    fail(Status, "a dispatch asks for an impossible workgroup, LDS or stack");
    return std::nullopt;
  }
  auto Launch = std::make_shared<Dispatch>();
  Launch->Code = Machine.Images.find(Packet.kernel_object, Device);
  if (Launch->Code)
    Launch->Kernel = Launch->Code->findKernel(Packet.kernel_object);
  if (!Launch->Kernel) {
    fail(HSA_STATUS_ERROR_INVALID_CODE_OBJECT,
         "a dispatch names no kernel that is loaded on its device");
    return std::nullopt;
  }

  Launch->GridSize = {Packet.grid_size_x, Packet.grid_size_y,
                      Packet.grid_size_z};
  if (is_contained(Launch->GridSize, 0U))
    return completeAtOnce(Packet.completion_signal);
  Launch->GroupSize = {Packet.workgroup_size_x, Packet.workgroup_size_y,
                       Packet.workgroup_size_z};
  Launch->LdsBytes = Packet.group_segment_size;
  Launch->ScratchBytesPerLane = Packet.private_segment_size;
  Launch->KernargAddress = reinterpret_cast<uint64_t>(Packet.kernarg_address);
  Launch->PacketAddress = reinterpret_cast<uint64_t>(&Packet);
  Launch->PacketIndex = nextIndex();
  Launch->QueueAddress = reinterpret_cast<uint64_t>(&Shared);
  Launch->OnEnd = [Self = shared_from_this(), Index = nextIndex(),
                   Completion = Packet.completion_signal](
                      const std::optional<Fault> &Cause) {
    Self->onKernelEnd(Index, Completion, Cause);
  };
  Packets.push_back({/*IsComplete=*/false, Launch});
  Machine.Kernels.submit(std::move(Launch));
  return hsa_signal_t{};
}

void Queue::onKernelEnd(uint64_t Index, hsa_signal_t Completion,
                        const std::optional<Fault> &Cause) {
  std::unique_lock Lock(Mutex);
  if (IsSuspended)
    return;
  if (!Cause) {
    retire(Index);
    Lock.unlock();
    signalCompletion(Completion);
    return process();
  }

  switch (Cause->Kind) {
  case FaultKind::Page:
  case FaultKind::Fetch:
    suspend();
    return Machine.raiseMemoryFault(Device, *Cause);
  case FaultKind::Aperture:
    return fail(HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION, Cause->Description);
  case FaultKind::Trap:
    return fail(HSA_STATUS_ERROR_EXCEPTION, Cause->Description);
  case FaultKind::Unsupported:
    return fail(HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION, Cause->Description);
  }
}

} // namespace amdgpusim
