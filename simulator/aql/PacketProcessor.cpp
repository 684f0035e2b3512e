//===- PacketProcessor.cpp - Runs the packets of an AQL queue -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "aql/PacketProcessor.h"

#include "common/Messages.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace amdgpusim {

PacketProcessor::Packet &PacketProcessor::slot(uint64_t Index) const {
  auto *Ring = static_cast<Packet *>(Shared.hsa_queue.base_address);
  return Ring[Index & (Shared.hsa_queue.size - 1)];
}

void PacketProcessor::close() {
  std::lock_guard Lock(Mutex);
  suspend();
}

void PacketProcessor::awaitKernels() {
  auto IsRunning = [&] {
    std::lock_guard Lock(Mutex);
    return any_of(Packets,
                  [](const InFlight &P) { return !P.Kernel.expired(); });
  };
  while (IsRunning())
    std::this_thread::yield();
}

void PacketProcessor::suspend() {
  IsSuspended = true;
  for (const InFlight &Launched : Packets)
    if (std::shared_ptr<Dispatch> Kernel = Launched.Kernel.lock())
      Kernel->IsCancelled = true;
}

void PacketProcessor::explain(const std::string &Description,
                              bool IsUnsupported) const {
  if (IsUnsupported)
    printError(Description);
  else if (Kernels.options().Verbose)
    printNote(Description);
}

void PacketProcessor::fail(QueueError Kind, const std::string &Description) {
  suspend();
  raiseError(Kind, Description);
}

void PacketProcessor::fail(const Fault &Cause) {
  switch (Cause.Kind) {
  case FaultKind::Page:
  case FaultKind::Fetch:
    suspend();
    return raiseMemoryFault(Cause);
  case FaultKind::Aperture:
    return fail(QueueError::Aperture, Cause.Description);
  case FaultKind::Trap:
    return fail(QueueError::Trap, Cause.Description);
  case FaultKind::Unsupported:
    return fail(QueueError::Unsupported, Cause.Description);
  }
}

void PacketProcessor::process() {
  for (;;) {
    std::unique_lock Lock(Mutex);
    std::optional<hsa_signal_t> Signal = processOne();
    Lock.unlock();
    if (!Signal)
      return;
    complete({*Signal, timestamp()});
  }
}

/// Returns nothing if no packet can be processed, and otherwise the signal, if
/// any, that is to be decremented now.
std::optional<hsa_signal_t> PacketProcessor::processOne() {
  if (IsSuspended || !isReady() || Packets.size() == Shared.hsa_queue.size)
    return std::nullopt;
  Packet &Next = slot(nextIndex());
  uint16_t Header = __atomic_load_n(&Next.header, __ATOMIC_ACQUIRE);
  uint8_t Type = Header >> HSA_PACKET_HEADER_TYPE;
  bool WaitsForEarlier = Header >> HSA_PACKET_HEADER_BARRIER & 1;
  if (Type == HSA_PACKET_TYPE_INVALID || (WaitsForEarlier && !isIdle()))
    return std::nullopt;

  if (Type == HSA_PACKET_TYPE_KERNEL_DISPATCH)
    return launch(Next);
  if (Type == HSA_PACKET_TYPE_BARRIER_AND)
    return processBarrier(reinterpret_cast<hsa_barrier_and_packet_t &>(Next));
  if (Type != HSA_PACKET_TYPE_VENDOR_SPECIFIC)
    fail(QueueError::PacketType,
         formatv("packets of type {0} are not simulated", unsigned(Type)));
  else if (std::optional<hsa_signal_t> Signal = runVendorPacket(Next))
    return completeAtOnce(*Signal);
  return std::nullopt;
}

std::optional<hsa_signal_t>
PacketProcessor::runVendorPacket(const Packet &Vendor) {
  fail(QueueError::PacketType,
       formatv("AMD's packets of format {0} are not simulated",
               Vendor.setup & 0xff));
  return std::nullopt;
}

std::optional<hsa_signal_t>
PacketProcessor::processBarrier(hsa_barrier_and_packet_t &Barrier) {
  for (; Satisfied < std::size(Barrier.dep_signal); ++Satisfied) {
    hsa_signal_t Dependency = Barrier.dep_signal[Satisfied];
    if (Dependency.handle && !hasReachedZero(Dependency))
      return std::nullopt;
  }
  Satisfied = 0;
  return completeAtOnce(Barrier.completion_signal);
}

hsa_signal_t PacketProcessor::completeAtOnce(hsa_signal_t Signal) {
  uint64_t Index = nextIndex();
  Packets.emplace_back();
  retire(Index);
  return Signal;
}

void PacketProcessor::retire(uint64_t Index) {
  Packets[Index - ReadIndex].IsComplete = true;
  for (; !Packets.empty() && Packets.front().IsComplete; Packets.pop_front())
    __atomic_store_n(&slot(ReadIndex++).header, EmptyHeader, __ATOMIC_RELAXED);
  __atomic_store_n(&Shared.read_dispatch_id, ReadIndex, __ATOMIC_RELEASE);
}

std::optional<QueueError>
PacketProcessor::validate(const Packet &Request) const {
  uint64_t Items = uint64_t(Request.workgroup_size_x) *
                   Request.workgroup_size_y * Request.workgroup_size_z;
  if ((Request.setup & 3) == 0)
    return QueueError::Dimensions;
  if (Items == 0 || Items > MaxWorkgroupSize)
    return QueueError::GroupSize;
  if (Request.group_segment_size > Arch.MaxLdsBytes)
    return QueueError::LdsSize;
  return std::nullopt;
}

bool PacketProcessor::findKernel(Dispatch &Launch, uint64_t Descriptor) {
  Launch.Code = Kernels.code().find(Descriptor, Device);
  if (Launch.Code)
    Launch.Kernel = Launch.Code->findKernel(Descriptor);
  if (!Launch.Kernel) {
    fail(QueueError::Code,
         "a dispatch names no kernel that is loaded on its device");
    return false;
  }
  if (Error Err =
          checkWaveSize(*Launch.Kernel, Launch.Code->code().architecture())) {
    fail(QueueError::Unsupported, toString(std::move(Err)));
    return false;
  }
  return true;
}

bool PacketProcessor::preloadArguments(Dispatch &Launch) {
  const unsigned Spec = Launch.Kernel->Kernel->kernarg_preload;
  const unsigned Words = Spec & amdhsa::KERNARG_PRELOAD_SPEC_LENGTH;
  if (!Words)
    return true;
  constexpr unsigned MaxUserSgprs = 16;
  if (Words > MaxUserSgprs) {
    fail(QueueError::Code, "a kernel preloads more arguments than fit");
    return false;
  }

  const uint64_t First =
      Launch.KernargAddress +
      4 * (Spec >> amdhsa::KERNARG_PRELOAD_SPEC_OFFSET_SHIFT);
  PageTableCache Memory(Kernels.pageTable(), Device);
  const Window Range = Memory.find(First);
  if (!Range.contains(First, 4 * Words)) {
    fail(
        {FaultKind::Page, Range.firstMissing(First),
         formatv("the arguments of kernel {0} cannot be read", Launch.name())});
    return false;
  }
  Launch.PreloadedArguments.resize(Words);
  copyDirectly(reinterpret_cast<char *>(Launch.PreloadedArguments.data()),
               Range.at(First), 4 * Words);
  return true;
}

std::optional<hsa_signal_t> PacketProcessor::launch(Packet &Request) {
  if (std::optional<QueueError> Kind = validate(Request)) {
    fail(*Kind, "a dispatch asks for an impossible workgroup or LDS");
    return std::nullopt;
  }
  if (Request.private_segment_size && !provideScratch(Request))
    return std::nullopt;
  auto Launch = std::make_shared<Dispatch>();
  Launch->KernargAddress = reinterpret_cast<uint64_t>(Request.kernarg_address);
  if (!findKernel(*Launch, Request.kernel_object) || !preloadArguments(*Launch))
    return std::nullopt;

  Launch->GridSize = {Request.grid_size_x, Request.grid_size_y,
                      Request.grid_size_z};
  if (is_contained(Launch->GridSize, 0U))
    return completeAtOnce(Request.completion_signal);
  Launch->GroupSize = {Request.workgroup_size_x, Request.workgroup_size_y,
                       Request.workgroup_size_z};
  Launch->LdsBytes = Request.group_segment_size;
  Launch->ScratchBytesPerLane = Request.private_segment_size;
  Launch->PacketAddress = reinterpret_cast<uint64_t>(&Request);
  Launch->PacketIndex = nextIndex();
  Launch->QueueAddress = reinterpret_cast<uint64_t>(&Shared);
  Launch->OnEnd = [Self = shared_from_this(), Index = nextIndex(),
                   Done = Completion{Request.completion_signal, timestamp()}](
                      const std::optional<Fault> &Cause) {
    Self->onKernelEnd(Index, Done, Cause);
  };
  Packets.push_back({/*IsComplete=*/false, Launch});
  Kernels.submit(std::move(Launch));
  return hsa_signal_t{};
}

void PacketProcessor::onKernelEnd(uint64_t Index, Completion Done,
                                  const std::optional<Fault> &Cause) {
  std::unique_lock Lock(Mutex);
  if (IsSuspended)
    return;
  if (Cause)
    return fail(*Cause);
  retire(Index);
  Lock.unlock();
  complete(Done);
  process();
}

} // namespace amdgpusim
