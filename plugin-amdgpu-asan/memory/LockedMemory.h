//===- LockedMemory.h - Host memory that devices can reach ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MEMORY_LOCKEDMEMORY_H
#define OMPTARGET_ASAN_MEMORY_LOCKEDMEMORY_H

#include "Mutex.h"
#include "memory/AllocationMap.h"

namespace omptarget_asan {

/// libomptarget tells us of a lock while it holds a mutex that it also needs to
/// allocate pinned memory, which we do while we hold the map. So changes wait
/// here, under a mutex of their own, until the map is next consulted.
class LockedMemory {
public:
  void lock(void *HostPointer, Range OnDevice);
  void unlock(void *HostPointer);

  /// Brings \p Map up to date.
  void publish(AllocationMap &Map);

  void beforeFork() UNCHECKED_LOCKING { M.lock(); }
  void afterFork() UNCHECKED_LOCKING { M.unlock(); }

private:
  Mutex M;
  /// By host address.
  std::multimap<void *, Range> Unpublished GUARDED_BY(M);
  std::multimap<void *, Range> Published GUARDED_BY(M);
  /// Unlocked, but still in the map.
  std::vector<Range> Withdrawn GUARDED_BY(M);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MEMORY_LOCKEDMEMORY_H
