//===- Runtime.h - The simulated machine ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_HSA_RUNTIME_H
#define SIMULATOR_HSA_RUNTIME_H

#include "common/Config.h"
#include "common/Messages.h"
#include "execute/Scheduler.h"
#include "hsa/CopyRing.h"
#include "hsa/Handles.h"
#include "hsa/Signal.h"
#include "hsa/TaskThread.h"
#include "loader/Image.h"

namespace amdgpusim {

class Queue;
struct Executable;

/// The first hsa_init creates it, and the last hsa_shut_down ends its threads.
/// Nothing destroys it. So, like ROCr, the library has allocations in its
/// globals that a dlclose orphans.
class Runtime {
public:
  /// Null unless hsa_init has been called more often than hsa_shut_down.
  static Runtime *get();
  /// For calls that have no way to fail.
  static Runtime &instance();
  static hsa_status_t acquire();
  static hsa_status_t release();

  /// Agents are numbered from 1, the CPU first.
  static constexpr hsa_agent_t Cpu = {1};
  static hsa_agent_t gpu(unsigned Device) { return {Cpu.handle + 1 + Device}; }
  bool isAgent(hsa_agent_t Agent) const {
    return Agent.handle - Cpu.handle <= Options.Devices;
  }
  /// The device that \p Agent is, if it is a GPU.
  std::optional<unsigned> deviceOf(hsa_agent_t Agent) const;

  /// Stops the program if \p Handle is no signal.
  std::shared_ptr<Signal> signal(hsa_signal_t Handle) const;

  void addEventHandler(hsa_amd_system_event_callback_t Handler, void *Data);
  /// Tells the event handlers, on the callback thread. Unless one of them
  /// accepts the fault, the program stops.
  void raiseMemoryFault(unsigned Device, const Fault &Cause);

  const Config Options;
  const Architecture &Arch;
  Statistics &Stats;
  Allocator &Memory;
  ImageSet Images;
  Scheduler Kernels;
  /// Neither kernels nor copies wait for the program's callbacks.
  TaskThread Copies;
  TaskThread Callbacks;
  /// One for each device.
  std::deque<CopyRing> Rings;

  Handles<Signal> Signals;
  Handles<Queue> Queues;
  Handles<std::string> CodeObjects;
  /// A reader does not copy: the program keeps the bytes until it destroys it.
  Handles<llvm::StringRef> Readers;
  Handles<Executable> Executables;
  Handles<const Symbol> Symbols;

private:
  Runtime(Config Options, Statistics &Stats, std::unique_ptr<Allocator> Memory);
  static llvm::Expected<Runtime *> create();

  std::mutex Mutex;
  std::vector<std::pair<hsa_amd_system_event_callback_t, void *>> EventHandlers;
};

} // namespace amdgpusim

#endif // SIMULATOR_HSA_RUNTIME_H
