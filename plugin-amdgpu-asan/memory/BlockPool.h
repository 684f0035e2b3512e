//===- BlockPool.h - Gets small blocks from a device in bulk ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MEMORY_BLOCKPOOL_H
#define OMPTARGET_ASAN_MEMORY_BLOCKPOOL_H

#include "Device.h"
#include <map>
#include <optional>
#include <set>

namespace omptarget_asan {

/// libomptarget recycles small buffers to spare the calls that allocate them.
/// The quarantine defeats that, so small blocks are cut from slabs instead.
class BlockPool {
public:
  static constexpr uint64_t MaxBlockSize = 48 << 10;
  static constexpr uint64_t SlabSize = 1 << 20;

  /// No block comes within \p Margin bytes of its slab's ends.
  explicit BlockPool(uint64_t Margin = 0) : Margin(Margin) {}

  /// A block from a slab, if it is small and there is room for one. Blocks are
  /// as aligned as the margin and all their sizes are, up to a page.
  std::optional<uint64_t> cut(Device &D, uint64_t Size, MemoryKind Kind);
  /// Such a block, or else one straight from \p D.
  llvm::Expected<uint64_t> allocate(Device &D, uint64_t Size, MemoryKind Kind);
  /// Takes either kind.
  llvm::Error release(Device &D, uint64_t Address, MemoryKind Kind);
  bool hasCut(uint64_t Address) const { return Sizes.count(Address); }

  /// Returns the slabs that hold no block to their devices.
  llvm::Error trim();
  /// Drops the slabs of \p D without releasing them.
  void forget(Device &D);

  /// The bytes of slabs that are in no block.
  uint64_t spareBytes() const;

private:
  struct Slab {
    Device *Owner;
    /// The size of each, by its address. No two touch.
    std::map<uint64_t, uint64_t> Holes;
    /// Of the block that was cut last.
    uint64_t LastEnd = 0;
  };
  /// By address.
  using SlabMap = std::map<uint64_t, Slab>;

  uint64_t capacity() const { return SlabSize - 2 * Margin; }
  bool isEmpty(const Slab &S) const {
    return !S.Holes.empty() && S.Holes.begin()->second == capacity();
  }
  SlabMap::iterator slabOf(uint64_t Address) {
    return std::prev(Slabs.upper_bound(Address));
  }
  void addHole(Slab &S, uint64_t Address, uint64_t Size);
  uint64_t removeHole(Slab &S, uint64_t Address);
  llvm::Error removeSlab(SlabMap::iterator It);

  uint64_t Margin;
  SlabMap Slabs;
  /// The size and the address of every hole, for each device.
  std::map<Device *, std::set<std::pair<uint64_t, uint64_t>>> HolesBySize;
  /// Of the blocks that have been cut, by address.
  std::map<uint64_t, uint64_t> Sizes;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MEMORY_BLOCKPOOL_H
