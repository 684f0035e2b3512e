//===- CopyApi.cpp - HSA calls that copy and fill memory ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A GPU's DMA engine goes through that GPU's page table, so a copy faults on
// memory that the GPU was not given, just as a kernel does.
//
//===----------------------------------------------------------------------===//

#include "hsa/Runtime.h"

#include "llvm/Support/FormatVariadic.h"

using namespace amdgpusim;
using namespace llvm;

namespace {

struct AsyncCopy {
  unsigned Device;
  uint64_t To;
  uint64_t From;
  uint64_t Size;
  std::shared_ptr<Signal> Completion;
};

/// The bytes at a device address, kept alive while they are used.
struct Span {
  std::shared_ptr<const Mapping> Owner;
  char *Data = nullptr;
};

} // namespace

/// Raises a memory fault, and returns no data, if \p Device cannot reach it.
static Span reach(Runtime &Machine, unsigned Device, uint64_t Address,
                  uint64_t Size, bool Writes) {
  auto Range = Machine.Memory.pageTable().find(Address, DeviceSet(1) << Device);
  if (Range && Writes && Range->IsReadOnly)
    Range = nullptr;
  if (Range && Range->contains(Address, Size))
    return {Range, Range->at(Address)};
  uint64_t Missing = Range ? Range->firstMissing(Address) : Address;
  Machine.raiseMemoryFault(
      Device, {FaultKind::Page, Missing,
               formatv("a copy of {0} bytes at {1:x} faults on address {2:x}",
                       Size, Address, Missing)});
  return {};
}

static void perform(Runtime &Machine, const AsyncCopy &Copy) {
  Machine.Memory.pageTable().forgetPageableMemory();
  Span From =
      reach(Machine, Copy.Device, Copy.From, Copy.Size, /*Writes=*/false);
  if (!From.Data)
    return;
  Span To = reach(Machine, Copy.Device, Copy.To, Copy.Size, /*Writes=*/true);
  if (!To.Data)
    return;
  To.Owner->Backing.expectWrite(To.Data, Copy.Size);
  copyDirectly(To.Data, From.Data, Copy.Size);
  Copy.Completion->add(-1);
}

hsa_status_t hsa_amd_memory_async_copy(void *To, hsa_agent_t ToAgent,
                                       const void *From, hsa_agent_t FromAgent,
                                       size_t Size, uint32_t NumDependencies,
                                       const hsa_signal_t *Dependencies,
                                       hsa_signal_t Completion) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!To || !From || !NumDependencies != !Dependencies)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::optional<unsigned> Device = Machine->deviceOf(FromAgent);
  if (!Device)
    Device = Machine->deviceOf(ToAgent);
  if (!Device || !Machine->isAgent(ToAgent) || !Machine->isAgent(FromAgent))
    return HSA_STATUS_ERROR_INVALID_AGENT;

  AsyncCopy Copy = {*Device, reinterpret_cast<uint64_t>(To),
                    reinterpret_cast<uint64_t>(From), Size,
                    Machine->Signals.find(Completion.handle)};
  std::vector<std::shared_ptr<Signal>> Awaited;
  for (hsa_signal_t Dependency : ArrayRef(Dependencies, NumDependencies))
    Awaited.push_back(Machine->Signals.find(Dependency.handle));
  if (!Copy.Completion || is_contained(Awaited, nullptr))
    return HSA_STATUS_ERROR_INVALID_SIGNAL;

  // As in ROCm, an empty copy succeeds and never signals.
  if (Size)
    Machine->Rings[*Device].submit(std::move(Awaited),
                                   [=] { perform(*Machine, Copy); });
  return HSA_STATUS_SUCCESS;
}

// The headers of ROCm 5.6 and earlier lack it, and the type of its engine.
extern "C" [[gnu::visibility("default")]] hsa_status_t
copyOnEngine(void *To, hsa_agent_t ToAgent, const void *From,
             hsa_agent_t FromAgent, size_t Size, uint32_t NumDependencies,
             const hsa_signal_t *Dependencies, hsa_signal_t Completion,
             uint32_t Engine,
             bool NeedsSdma) __asm__("hsa_amd_memory_async_copy_on_engine");

hsa_status_t copyOnEngine(void *To, hsa_agent_t ToAgent, const void *From,
                          hsa_agent_t FromAgent, size_t Size,
                          uint32_t NumDependencies,
                          const hsa_signal_t *Dependencies,
                          hsa_signal_t Completion, uint32_t Engine,
                          bool /*NeedsSdma*/) {
  if (!isPowerOf2_32(Engine))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return hsa_amd_memory_async_copy(To, ToAgent, From, FromAgent, Size,
                                   NumDependencies, Dependencies, Completion);
}

/// For calls that take host and device pointers alike. Returns no data if the
/// range starts in a mapping and leaves it, or is freed device memory. A GPU
/// does the work on its own memory, so this waits for its earlier copies.
static Span resolve(Runtime &Machine, const void *Pointer, uint64_t Size) {
  auto Address = reinterpret_cast<uint64_t>(Pointer);
  if (auto Found = Machine.Memory.find(Address); Found && Found->isOnDevice())
    Machine.Rings[Found->Device].drain();
  if (auto Range = Machine.Memory.pageTable().find(Address))
    return Range->contains(Address, Size) ? Span{Range, Range->at(Address)}
                                          : Span();
  if (Machine.Memory.isDeviceAddress(Address))
    return {};
  return {nullptr, reinterpret_cast<char *>(Address)};
}

hsa_status_t hsa_memory_copy(void *ToPointer, const void *FromPointer,
                             size_t Size) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  Span To = resolve(*Machine, ToPointer, Size);
  Span From = resolve(*Machine, FromPointer, Size);
  if (!To.Data || !From.Data)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  copyDirectly(To.Data, From.Data, Size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_fill(void *Pointer, uint32_t Value, size_t Count) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Pointer || reinterpret_cast<uintptr_t>(Pointer) % 4 != 0)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Span To = resolve(*Machine, Pointer, SaturatingMultiply<uint64_t>(Count, 4));
  if (!To.Owner)
    return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  std::fill_n(reinterpret_cast<uint32_t *>(To.Data), Count, Value);
  return HSA_STATUS_SUCCESS;
}
