//===- MappingModel.h - What is mapped, and where ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MAPPING_MAPPINGMODEL_H
#define OMPTARGET_ASAN_MAPPING_MAPPINGMODEL_H

#include "mapping/CopiedPointers.h"
#include "mapping/MappingTable.h"
#include "memory/AdoptedMemory.h"
#include "memory/Allocator.h"
#include "memory/LockedMemory.h"
#include "unified/HostBounds.h"
#include <atomic>
#include <mutex>

namespace omptarget_asan {

/// The program's mappings and the memory that holds them, under one lock. Its
/// holder may allocate device memory, but never copies or waits for a kernel.
class MappingModel {
public:
  struct State {
    MappingTable Mappings;
    AllocationMap Map;
    Allocator Memory{Map};
    AdoptedMemory Adopted{Map};
    CopiedPointers Copied{Map};
    unified::HostBounds Host{Map};
  };

  /// Holds the lock for as long as it exists.
  class Access {
  public:
    Access(std::unique_lock<std::timed_mutex> Held, State &S)
        : Held(std::move(Held)), S(S) {}
    State *operator->() const { return &S; }
    State &operator*() const { return S; }

  private:
    std::unique_lock<std::timed_mutex> Held;
    State &S;
  };

  Access lock();
  /// For a dying process, in which the holder may never let go: after
  /// \p Patience, goes on without the lock.
  Access lock(std::chrono::seconds Patience) {
    return {std::unique_lock<std::timed_mutex>(M, Patience), Contents};
  }

  // These take the lock themselves.

  /// \p HostAddress is that of the data which it is to hold a copy of, or 0.
  llvm::Expected<uint64_t> allocate(Device &D, uint64_t Size, MemoryKind Kind,
                                    uint64_t HostAddress);
  /// Returns false if \p Address is not from allocate().
  llvm::Expected<bool> free(uint64_t Address);
  /// Lets \p Edit describe the allocation that holds \p Address.
  void annotate(uint64_t Address, llvm::function_ref<void(Allocation &)> Edit);
  llvm::Error detach(Device &D);

  void beforeFork() {
    M.lock();
    Locked.beforeFork();
  }
  void afterFork() {
    Locked.afterFork();
    M.unlock();
  }

  // These need no lock.

  /// If not, allocate() has never given out \p Address.
  bool mayHaveAllocated(uint64_t Address) const {
    return Lowest <= Address && Address < Highest;
  }
  LockedMemory &lockedMemory() { return Locked; }

private:
  std::atomic<uint64_t> Lowest = UINT64_MAX, Highest = 0;
  LockedMemory Locked;
  std::timed_mutex M;
  State Contents;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MAPPING_MAPPINGMODEL_H
