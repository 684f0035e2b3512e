//===- ComputeQueue.cpp - An AQL queue, as firmware runs it ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "kfd/ComputeQueue.h"

#include "aql/Condition.h"
#include "common/Messages.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace amdgpusim::kfd {

namespace {

enum Request : int64_t {
  ScratchForWave64 = 0x1,
  ScratchForWave32 = 0x401,
  TakeScratchBack = 0x200
};

enum VendorFormat { Pm4 = 1, BarrierValue = 2 };

struct Pm4Packet {
  uint32_t Header;
  uint32_t Jump;
  uint32_t CommandsLow;
  uint32_t CommandsHigh;
};

struct BarrierValuePacket {
  uint64_t Header;
  hsa_signal_t Signal;
  int64_t Value;
  int64_t Mask;
  uint32_t Condition;
};

} // namespace

ComputeQueue::ComputeQueue(const Hardware &Gpus, unsigned Device,
                           const kfd_ioctl_create_queue_args &Call)
    : PacketProcessor(Gpus.Kernels, Gpus.Arch, Device,
                      *reinterpret_cast<amd_queue_t *>(
                          Call.read_pointer_address -
                          offsetof(amd_queue_t, read_dispatch_id))),
      Gpus(Gpus), SaveArea(Call.ctx_save_restore_address) {}

bool ComputeQueue::poll(std::optional<uint64_t> Doorbell) {
  if (IsBlocked.exchange(false) || Doorbell)
    process();
  return Doorbell.has_value();
}

void ComputeQueue::halt() {
  close();
  awaitKernels();
}

bool ComputeQueue::await(bool IsMet) {
  if (!IsMet)
    IsBlocked = true;
  return IsMet;
}

template <typename T> T *ComputeQueue::reach(uint64_t Address, StringRef What) {
  auto Range = Gpus.Memory.Table.find(Address, DeviceSet(1) << Device);
  if (Range && Range->contains(Address, sizeof(T)))
    return reinterpret_cast<T *>(Range->at(Address));
  raiseMemoryFault({FaultKind::Page, Address,
                    formatv("a queue faults on {0} at {1:x}", What, Address)});
  return nullptr;
}

amd_signal_t *ComputeQueue::reach(hsa_signal_t Signal) {
  return reach<amd_signal_t>(Signal.handle, "a signal");
}

static int64_t valueOf(const amd_signal_t &Signal) {
  return __atomic_load_n(&Signal.value, __ATOMIC_ACQUIRE);
}

/// 0, which names none, for a signal that the host only polls.
static uint32_t eventOf(const amd_signal_t &Signal) {
  return Signal.event_mailbox_ptr ? Signal.event_id : 0;
}

void ComputeQueue::complete(Completion Done) {
  amd_signal_t *Signal = Done.Signal.handle ? reach(Done.Signal) : nullptr;
  if (!Signal)
    return;
  if (Shared.queue_properties & AMD_QUEUE_PROPERTIES_ENABLE_PROFILING) {
    Signal->start_ts = Done.StartTime;
    Signal->end_ts = timestamp();
  }
  // The host may destroy the signal as soon as it changes.
  const uint32_t Event = eventOf(*Signal);
  __atomic_fetch_sub(&Signal->value, 1, __ATOMIC_RELEASE);
  Gpus.Interrupts.set(Event);
  Gpus.Wake();
}

bool ComputeQueue::hasReachedZero(hsa_signal_t Dependency) {
  const amd_signal_t *Signal = reach(Dependency);
  return Signal && await(valueOf(*Signal) == 0);
}

void ComputeQueue::askRuntime(int64_t Request) {
  amd_signal_t *Signal = reach(Shared.queue_inactive_signal);
  if (!Signal)
    return;
  IsAskingRuntime = true;
  __atomic_store_n(&Signal->value, Request, __ATOMIC_RELEASE);
  Gpus.Interrupts.set(eventOf(*Signal));
}

bool ComputeQueue::isReady() {
  if (MustReturnScratch) {
    if (!isIdle())
      return false;
    MustReturnScratch = false;
    askRuntime(TakeScratchBack);
  }
  if (IsAskingRuntime && !hasReachedZero(Shared.queue_inactive_signal))
    return false;
  IsAskingRuntime = false;
  return true;
}

bool ComputeQueue::provideScratch(const Packet &Launch) {
  // This is a copy of the register COMPUTE_TMPRING_SIZE.
  constexpr unsigned WaveSizeShift = 12;
  const uint64_t Granted =
      uint64_t(Shared.compute_tmpring_size >> WaveSizeShift) *
      Arch.ScratchGranule;
  if (uint64_t(Launch.private_segment_size) * Arch.WaveSize <= Granted) {
    MustReturnScratch =
        Shared.queue_properties & AMD_QUEUE_PROPERTIES_USE_SCRATCH_ONCE;
    return true;
  }
  if (isIdle())
    askRuntime(Arch.WaveSize == 32 ? ScratchForWave32 : ScratchForWave64);
  return await(false);
}

/// The runtime sends one command this way, after it has loaded code.
bool ComputeQueue::runPm4(uint64_t Commands) {
  constexpr uint8_t AcquireMemory = 0x58;
  const auto *Header = reach<uint32_t>(Commands, "a PM4 command");
  if (!Header)
    return false;
  if (uint8_t Opcode = *Header >> 8; Opcode != AcquireMemory) {
    fail(QueueError::Unsupported,
         formatv("the PM4 command {0:x} is not simulated", unsigned(Opcode)));
    return false;
  }
  Gpus.Memory.Code.invalidate(Device);
  return true;
}

std::optional<hsa_signal_t>
ComputeQueue::runVendorPacket(const Packet &Vendor) {
  bool IsDone = false;
  if (uint8_t(Vendor.setup) == Pm4) {
    const auto &Jump = reinterpret_cast<const Pm4Packet &>(Vendor);
    IsDone = runPm4(Make_64(Jump.CommandsHigh, Jump.CommandsLow));
  } else if (uint8_t(Vendor.setup) == BarrierValue) {
    const auto &Barrier = reinterpret_cast<const BarrierValuePacket &>(Vendor);
    const Condition Until = {hsa_signal_condition_t(Barrier.Condition),
                             Barrier.Value};
    if (!Barrier.Signal.handle)
      IsDone = true;
    else if (const amd_signal_t *Signal = reach(Barrier.Signal))
      IsDone = await(Until.holdsFor(valueOf(*Signal) & Barrier.Mask));
  } else {
    return PacketProcessor::runVendorPacket(Vendor);
  }
  return IsDone ? std::optional(Vendor.completion_signal) : std::nullopt;
}

static Exception exceptionOf(QueueError Kind) {
  switch (Kind) {
  case QueueError::Dimensions:
    return Exception::InvalidDimensions;
  case QueueError::GroupSize:
    return Exception::InvalidGroupSize;
  case QueueError::LdsSize:
    return Exception::InvalidLdsSize;
  case QueueError::Code:
    return Exception::InvalidCode;
  case QueueError::PacketType:
    return Exception::UnsupportedPacket;
  case QueueError::Aperture:
    return Exception::ApertureViolation;
  case QueueError::Trap:
    return Exception::WaveTrap;
  case QueueError::Unsupported:
    return Exception::IllegalInstruction;
  }
  llvm_unreachable("an unknown error");
}

void ComputeQueue::raiseError(QueueError Kind, const std::string &Description) {
  const auto &Header = *reinterpret_cast<const SaveAreaHeader *>(SaveArea);
  if (!Header.ErrorPayload)
    stop(Description);
  explain(Description,
          Kind == QueueError::Unsupported || Kind == QueueError::PacketType);
  __atomic_fetch_or(reinterpret_cast<uint64_t *>(Header.ErrorPayload),
                    uint64_t(1) << (int(exceptionOf(Kind)) - 1),
                    __ATOMIC_RELEASE);
  Gpus.Interrupts.set(Header.ErrorEvent);
}

void ComputeQueue::raiseMemoryFault(const Fault &Cause) {
  Gpus.RaiseMemoryFault(Device, Cause);
}

} // namespace amdgpusim::kfd
