//===- Queues.h - The queues of a process -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A runtime rings a doorbell with a plain store, which nothing can intercept
// without taking SIGSEGV from the program. So one thread polls the doorbells,
// and whatever the queues wait for, ever less often while nothing happens. It
// also does the copies.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_QUEUES_H
#define SIMULATOR_KFD_QUEUES_H

#include "kfd/UserQueue.h"

namespace amdgpusim::kfd {

/// Thread-safe. It is never destroyed, as its thread never ends.
class Queues {
public:
  Queues(const Architecture &Arch, const Topology &Nodes, Buffers &Memory,
         Events &Interrupts, Scheduler &Kernels);

  Status create(kfd_ioctl_create_queue_args &Call);
  Status update(const kfd_ioctl_update_queue_args &Call);
  Status destroy(uint32_t Id);
  bool exists(uint32_t Id);

  /// Has the doorbells looked at now.
  void wake();

private:
  struct Entry {
    std::shared_ptr<UserQueue> Queue;
    unsigned Device;
    uint64_t &Doorbell;
    bool IsActive;
  };

  void watchDoorbells();
  bool pollAll();
  void evict(unsigned Device, const Fault &Cause);

  const Topology &Nodes;
  const Hardware Gpus;

  /// Held while a queue is polled.
  std::mutex Mutex;
  std::map<uint32_t, Entry> All;
  std::thread Watcher;
  DeviceSet Evicted = 0;

  /// Taken last.
  std::mutex NewsMutex;
  std::condition_variable HasNews;
  bool IsWoken = false;
  std::vector<std::pair<unsigned, Fault>> Faults;
};

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_QUEUES_H
