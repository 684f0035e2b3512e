//===- BlockPool.h - Gets small blocks from a device in bulk ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MEMORY_BLOCKPOOL_H
#define OMPTARGET_ASAN_MEMORY_BLOCKPOOL_H

#include "Device.h"
#include <map>
#include <set>
#include <vector>

namespace omptarget_asan {

/// libomptarget recycles small buffers to spare the calls that allocate them.
/// The quarantine defeats that, so small blocks are cut from slabs instead.
class BlockPool {
public:
  static constexpr uint64_t MaxBlockSize = 16 << 10;
  static constexpr uint64_t SlabSize = 1 << 20;

  /// \p Size is whole pages.
  llvm::Expected<uint64_t> allocate(Device &D, uint64_t Size, MemoryKind Kind);
  /// Also takes blocks that came straight from \p D.
  llvm::Error release(Device &D, uint64_t Address, MemoryKind Kind);

  /// Returns the slabs that hold no block to their devices.
  llvm::Error trim();
  /// Drops the slabs of \p D without releasing them.
  void forget(Device &D);

  /// The bytes of slabs that are in no block.
  uint64_t spareBytes() const;

private:
  struct Slab {
    Device *Owner;
    uint64_t BlockSize;
    std::vector<uint64_t> FreeBlocks;

    bool isEmpty() const { return FreeBlocks.size() == SlabSize / BlockSize; }
  };
  /// By address.
  using SlabMap = std::map<uint64_t, Slab>;

  llvm::Error addSlab(Device &D, uint64_t BlockSize);
  llvm::Error removeSlab(SlabMap::iterator It);

  SlabMap Slabs;
  /// For each device and size of block, the slabs that have a free one.
  std::map<std::pair<Device *, uint64_t>, std::set<uint64_t>> WithRoom;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MEMORY_BLOCKPOOL_H
