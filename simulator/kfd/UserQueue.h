//===- UserQueue.h - A ring that a runtime fills for a GPU ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_USERQUEUE_H
#define SIMULATOR_KFD_USERQUEUE_H

#include "execute/Scheduler.h"
#include "kfd/Buffers.h"
#include "kfd/Events.h"

namespace amdgpusim::kfd {

/// What the queues of a process share.
struct Hardware {
  const Architecture &Arch;
  Buffers &Memory;
  Events &Interrupts;
  Scheduler &Kernels;
  /// Says that a queue which waits may be able to go on.
  std::function<void()> Wake;
  /// Takes no queue's lock, so a queue may hold its own.
  std::function<void(unsigned Device, const Fault &)> RaiseMemoryFault;
};

class UserQueue {
public:
  virtual ~UserQueue() = default;

  /// Does what can be done now, given what has been written to the doorbell
  /// since the last call. Returns whether anything was.
  virtual bool poll(std::optional<uint64_t> Doorbell) = 0;
  /// Stops it for good. On return it no longer touches memory.
  virtual void halt() = 0;
};

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_USERQUEUE_H
