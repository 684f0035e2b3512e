//===- ShadowTable.h - The host's copy of the shadow ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MEMORY_SHADOWTABLE_H
#define OMPTARGET_ASAN_MEMORY_SHADOWTABLE_H

#include "Device.h"
#include "omptarget-asan/Shadow.h"
#include "llvm/ADT/BitVector.h"
#include <vector>

namespace omptarget_asan {

/// Builds the radix tree of Shadow.h, byte for byte as a device holds it. An
/// update costs a bounded time, whatever the size of the block.
class ShadowTable {
public:
  using Entry = abi::shadow::Entry;

  /// The unit in which the table grows, and in which changes are tracked.
  static constexpr uint32_t PageSize =
      abi::shadow::nodeSize(abi::shadow::WideBits);

  ShadowTable();

  /// \p Block is whole granules that are not yet in the table.
  void insert(Range Block, const abi::Region &R);
  void update(Range Block, const abi::Region &R);
  void erase(Range Block);

  /// Takes the form that code of versions 1 to 4 reads. Newer code then finds
  /// no hints.
  void widen();
  bool isWide() const { return IsWide; }

  /// Offers \p Object to kernels that hold \p Pointer, until another hint takes
  /// its place or it is withdrawn.
  void addHint(uint64_t Pointer, Range Object);
  void withdrawHint(uint64_t Pointer, Range Object);
  Range hintFor(uint64_t Pointer) const;
  /// \p Blocks are in the order of their addresses.
  void setHostBlocks(llvm::ArrayRef<Range> Blocks);

  const abi::Region *lookup(uint64_t Address) const {
    return abi::shadow::lookup(reinterpret_cast<uint64_t>(Bytes.data()),
                               Address);
  }

  llvm::ArrayRef<char> bytes() const { return Bytes; }
  /// The pages that have changed since the last call.
  llvm::BitVector takeChanges();

private:
  uint32_t newPage();
  uint32_t takePiece(std::vector<uint32_t> &Free, uint32_t Size);
  Entry newNode(unsigned Bits);
  bool isEmpty(Entry Node) const;
  void widenBelow(Entry Node, unsigned Shift, uint64_t First);
  uint32_t offsetOfHint(uint64_t Pointer) const;
  void storeHint(uint32_t Offset, Range Object);
  void clearHints();
  Entry entryAt(uint32_t Offset) const;
  uint32_t regionOffsetOf(Range Block) const;
  void fill(Entry Node, unsigned Shift, Range Block, Entry Value);
  template <typename T> void store(uint32_t Offset, const T &Value);

  std::vector<char> Bytes;
  llvm::BitVector Changed;
  bool IsWide = false;
  /// Offsets, by the bits that the nodes tell apart.
  std::vector<uint32_t> FreeNodes[abi::shadow::WideBits + 1];
  std::vector<uint32_t> FreeRegions;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MEMORY_SHADOWTABLE_H
