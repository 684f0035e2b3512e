//===- Runtime.cpp - The simulated machine --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/Runtime.h"

#include "loader/Startup.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/StringExtras.h"

#include <unistd.h>

using namespace llvm;

namespace amdgpusim {

static std::mutex LifetimeMutex;
static std::atomic<Runtime *> TheRuntime = nullptr;
static std::atomic<unsigned> Users = 0;
/// A forked child has none of the threads.
static pid_t Owner;

Runtime::Runtime(Config Settings, Statistics &Stats,
                 std::unique_ptr<Allocator> Pools)
    : Options(std::move(Settings)), Arch(cantFail(Options.architecture())),
      Stats(Stats), Memory(*Pools.release()),
      Kernels(Options, Memory.pageTable(), Images, Stats) {
  while (Rings.size() < Options.Devices)
    Rings.emplace_back(Copies);
}

/// ROCr reads the list up to its first entry that is bad or repeated. The GPUs
/// are all alike.
static unsigned countVisible(unsigned Devices) {
  const char *List = std::getenv("ROCR_VISIBLE_DEVICES");
  if (!List)
    return Devices;
  SmallSet<unsigned, 4> Visible;
  for (StringRef Entry : split(List, ',')) {
    unsigned Number;
    if (Entry.trim().getAsInteger(0, Number) || Number >= Devices ||
        !Visible.insert(Number).second)
      break;
  }
  return Visible.size();
}

Expected<Runtime *> Runtime::create() {
  Expected<Config> Options = readConfig();
  if (!Options)
    return Options.takeError();
  Options->Devices = countVisible(Options->Devices);
  Expected<Statistics &> Stats = startStatistics(*Options);
  if (!Stats)
    return Stats.takeError();
  Expected<std::unique_ptr<Allocator>> Memory =
      Allocator::create(cantFail(Options->architecture()), *Options, *Stats);
  if (!Memory)
    return Memory.takeError();
  return new Runtime(std::move(*Options), *Stats, std::move(*Memory));
}

Runtime *Runtime::get() { return Users ? TheRuntime.load() : nullptr; }

Runtime &Runtime::instance() {
  if (!TheRuntime)
    stop("the HSA runtime is used before hsa_init");
  return *TheRuntime;
}

hsa_status_t Runtime::acquire() {
  std::lock_guard Lock(LifetimeMutex);
  if (!TheRuntime) {
    Expected<Runtime *> Created = create();
    if (!Created) {
      printError(toString(Created.takeError()));
      return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    }
    TheRuntime = *Created;
    Owner = ::getpid();
  }
  ++Users;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t Runtime::release() {
  std::lock_guard Lock(LifetimeMutex);
  if (!Users)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (--Users || ::getpid() != Owner)
    return HSA_STATUS_SUCCESS;
  Runtime &Machine = instance();
  Machine.Kernels.stop();
  Machine.Copies.stop();
  Machine.Callbacks.stop();
  std::lock_guard HandlersLock(Machine.Mutex);
  Machine.EventHandlers.clear();
  return HSA_STATUS_SUCCESS;
}

std::optional<unsigned> Runtime::deviceOf(hsa_agent_t Agent) const {
  uint64_t Device = Agent.handle - gpu(0).handle;
  return Device < Options.Devices ? std::optional<unsigned>(Device)
                                  : std::nullopt;
}

std::shared_ptr<Signal> Runtime::signal(hsa_signal_t Handle) const {
  std::shared_ptr<Signal> Found = Signals.find(Handle.handle);
  if (!Found)
    stop("signal " + Twine(Handle.handle) + " is used but does not exist");
  return Found;
}

void Runtime::addEventHandler(hsa_amd_system_event_callback_t Handler,
                              void *Data) {
  std::lock_guard Lock(Mutex);
  EventHandlers.emplace_back(Handler, Data);
}

void Runtime::raiseMemoryFault(unsigned Device, const Fault &Cause) {
  if (Options.Verbose)
    printNote(Cause.Description);

  // The hardware reports only the page.
  hsa_amd_event_t Event = {};
  Event.event_type = HSA_AMD_GPU_MEMORY_FAULT_EVENT;
  Event.memory_fault.agent = gpu(Device);
  Event.memory_fault.virtual_address = alignDown(Cause.Address, PageSize);
  Event.memory_fault.fault_reason_mask =
      Cause.Kind == FaultKind::Fetch ? HSA_AMD_MEMORY_FAULT_NX
                                     : HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT;
  Callbacks.post([this, Event, Description = Cause.Description] {
    std::unique_lock Lock(Mutex);
    auto Handlers = EventHandlers;
    Lock.unlock();
    bool IsAccepted = false;
    for (auto [Handler, Data] : Handlers)
      IsAccepted |= Handler(&Event, Data) == HSA_STATUS_SUCCESS;
    if (!IsAccepted)
      stop("memory access fault: " + Description);
  });
}

} // namespace amdgpusim
