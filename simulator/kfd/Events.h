//===- Events.h - What host threads sleep on --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_EVENTS_H
#define SIMULATOR_KFD_EVENTS_H

#include "kfd/Interface.h"

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>

namespace amdgpusim::kfd {

/// Thread-safe.
class Events {
public:
  Status create(kfd_ioctl_create_event_args &Call);
  Status destroy(uint32_t Id);
  /// The host's call and a GPU's interrupt do the same.
  Status set(uint32_t Id);
  Status reset(uint32_t Id);
  Status wait(kfd_ioctl_wait_events_args &Call);

  /// Sets all the events that are for memory faults.
  void reportFault(const kfd_hsa_memory_exception_data &Fault);

private:
  struct Event {
    uint32_t Type;
    bool ResetsItself;
    bool IsSet = false;
    bool IsDestroyed = false;
    unsigned Waiters = 0;
    /// Grows each time it is set, so that a waiter can tell that it missed one.
    uint64_t Age = 1;
    kfd_hsa_memory_exception_data Fault = {};
  };

  void wake(Event &E);

  std::mutex Mutex;
  std::condition_variable Changed;
  std::map<uint32_t, std::shared_ptr<Event>> All;
};

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_EVENTS_H
