//===- Allocator.h - Redzones and quarantine --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MEMORY_ALLOCATOR_H
#define OMPTARGET_ASAN_MEMORY_ALLOCATOR_H

#include "memory/AllocationMap.h"
#include "memory/BlockPool.h"
#include <deque>

namespace omptarget_asan {

/// A block is whole pages, with a redzone on either side of its object. That is
/// dear for very many small ones, so those are packed: they are aligned to no
/// more than abi::BufferAlignment, and neighbours share one redzone.
class Allocator {
public:
  /// How many allocations are live before any is packed.
  static constexpr uint64_t MaxRoomy = 1024;

  explicit Allocator(AllocationMap &Map) : Map(Map) {}

  /// Until this is called, allocations are recorded but not changed.
  void enable(uint64_t MinRedzone, uint64_t QuarantineSize);

  void stopPacking() { MayPack = false; }

  /// The copy of what lies at \p HostAddress needs no more alignment than that.
  llvm::Expected<Allocation &>
  allocate(Device &D, uint64_t Size, MemoryKind Kind, uint64_t HostAddress = 0);
  /// \p A must be live, and from allocate().
  llvm::Error free(Allocation &A);

  /// Releases the quarantined memory of \p D, and forgets all its allocations.
  llvm::Error detach(Device &D);

  /// The last allocation to have held \p Address, if it left the quarantine
  /// recently and nothing has taken its place.
  const Allocation *findReleased(uint64_t Address) const;

  struct Usage {
    uint64_t Objects = 0;
    uint64_t Redzones = 0;
    uint64_t Quarantine = 0;
  };
  const Usage &peakBytes() const { return Peak; }
  /// What devices have given us that is neither in use nor in quarantine.
  uint64_t spareBytes() const {
    return Pool.spareBytes() + Packed.spareBytes();
  }

private:
  /// Where an object begins in its block, and that block.
  struct Placement {
    uint64_t Offset;
    Range Block;
  };

  /// It stands for the neighbour that a slab's first or last block lacks.
  static constexpr uint64_t SlabMargin = 4096;

  std::optional<Placement> pack(Device &D, uint64_t Size, MemoryKind Kind);
  llvm::Expected<Placement> place(Device &D, uint64_t Size, MemoryKind Kind,
                                  uint64_t HostAddress);
  llvm::Error release(Allocation &A);
  llvm::Error shrinkQuarantine(uint64_t Limit);
  llvm::Error releaseAllFreed();

  AllocationMap &Map;
  BlockPool Pool;
  BlockPool Packed{SlabMargin};
  bool MayPack = true;
  uint64_t NumLive = 0;
  uint64_t MinRedzone = 0;
  uint64_t QuarantineSize = 0;
  /// Oldest first.
  std::deque<Allocation *> Quarantine;
  Usage Bytes;
  Usage Peak;
  std::deque<Allocation> Released;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MEMORY_ALLOCATOR_H
