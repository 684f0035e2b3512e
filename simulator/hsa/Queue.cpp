//===- Queue.cpp - An AQL queue of the stand-in runtime -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/Queue.h"

using namespace llvm;

namespace amdgpusim {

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

void Queue::callBack(uint32_t Status, const std::string &Description) {
  if (!OnError)
    stop(Description);
  explain(Description, Status == HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION);
  Machine.Callbacks.post([this, Self = shared_from_this(), Status] {
    OnError(hsa_status_t(Status), handle(), ErrorData);
  });
}

static uint32_t statusOf(QueueError Kind) {
  switch (Kind) {
  case QueueError::Dimensions:
    return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
  case QueueError::GroupSize:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  case QueueError::LdsSize:
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  case QueueError::Code:
    return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
  case QueueError::PacketType:
    return HSA_STATUS_ERROR_INVALID_PACKET_FORMAT;
  case QueueError::Aperture:
    return HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION;
  case QueueError::Trap:
    return HSA_STATUS_ERROR_EXCEPTION;
  case QueueError::Unsupported:
    return HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION;
  }
  llvm_unreachable("an unknown error");
}

void Queue::raiseError(QueueError Kind, const std::string &Description) {
  callBack(statusOf(Kind), Description);
}

void Queue::raiseMemoryFault(const Fault &Cause) {
  Machine.raiseMemoryFault(Device, Cause);
}

void Queue::complete(Completion Done) {
  // The program may have destroyed it on its way out.
  if (std::shared_ptr<Signal> Found = Machine.Signals.find(Done.Signal.handle))
    Found->add(-1);
}

bool Queue::hasReachedZero(hsa_signal_t Dependency) {
  if (std::exchange(WasZero, false))
    return true;
  auto Resume = [this, Weak = weak_from_this()](int64_t) {
    if (std::shared_ptr<PacketProcessor> Self = Weak.lock()) {
      std::unique_lock Lock(Mutex);
      IsWaiting = false;
      WasZero = true;
      Lock.unlock();
      process();
    }
  };
  IsWaiting = Machine.signal(Dependency)->defer(Condition(), Resume);
  return !IsWaiting;
}

/// ROCr sets scratch memory aside for as many workgroups on each shader engine.
/// If its pool is short, it lets fewer run at once, but one on each compute
/// unit at least.
static bool fitsScratchPool(const Architecture &Arch,
                            const hsa_kernel_dispatch_packet_t &Packet) {
  uint64_t PerWave =
      alignTo(uint64_t(Packet.private_segment_size) * Arch.WaveSize,
              Arch.ScratchGranule);
  uint64_t Groups = 1, GroupSize = 1;
  for (auto [Grid, Group] :
       {std::pair(Packet.grid_size_x, Packet.workgroup_size_x),
        std::pair(Packet.grid_size_y, Packet.workgroup_size_y),
        std::pair(Packet.grid_size_z, Packet.workgroup_size_z)}) {
    GroupSize *= Group;
    Groups =
        std::min<uint64_t>(Groups * divideCeil(Grid, Group), Arch.ComputeUnits);
  }
  Groups = std::min<uint64_t>(alignTo(Groups, Arch.ShaderEngines),
                              Arch.ComputeUnits);
  return PerWave <= Arch.MaxScratchBytesPerWave &&
         Groups * divideCeil(GroupSize, Arch.WaveSize) * PerWave <=
             Arch.Xccs * ScratchPoolBytesPerXcc;
}

bool Queue::provideScratch(const Packet &Launch) {
  if (fitsScratchPool(Arch, Launch))
    return true;
  suspend();
  callBack(HSA_STATUS_ERROR_OUT_OF_RESOURCES,
           "a dispatch asks for an impossible stack");
  return false;
}

} // namespace amdgpusim
