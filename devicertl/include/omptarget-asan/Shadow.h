//===- Shadow.h - From an address to its bounds -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The shadow is a radix tree, like a page table, in one device allocation.
//
//   address bits   47..39   38..30   29..21   20..12   11..8    7..3
//                   root ──► node ──► node ──► node ──► node ──► node
//                     └────────┴────────┴────────┴────────┴────────┴──► Region
//
// The last two levels are narrow, so that a page with several allocations costs
// little. Code of versions 1 to 4 needs one wide level in their place.
//
// An entry at any level leads to a Region if all the addresses that it covers
// belong to one allocation, redzones included. So a buffer of any size costs a
// bounded number of entries, and its Region gives bounds exact to the byte.
//
// Only the host writes, and it may do so while kernels run. That is safe
// because the path to an allocation does not change while it exists, and
// because memory that once held a Region, or a node of some width, never holds
// anything else: a stale path ends inside the allocation after six steps.
//
// A table of hints follows the root. A pointer that a kernel loads is mostly
// one that the host made, and a hash of it then gives its object's bounds in
// one load. A hint is any object that may be used, so a wrong one is harmless.
// It is 16 aligned bytes, which we expect a copy to write as one.
//
// The largest blocks of the host's own follow, in the order of their addresses,
// for kernels that share its memory. They too are only hints.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_SHADOW_H
#define OMPTARGET_ASAN_ABI_SHADOW_H

#include "omptarget-asan/Memory.h"

namespace omptarget_asan::abi {

enum class RegionKind : uint32_t {
  Live,
  /// In quarantine.
  Freed,
  /// Part of memory whose objects we do not know. It has no redzone, and its
  /// Object runs on through any such regions that follow without a gap.
  Opaque,
  /// An image's machine code.
  Code,
  /// The device heap, which keeps its own bounds; see Heap.h.
  Heap,
};

struct Region {
  Range Object;
  /// The address of a live object's poison bytes (see Poison.h), or 0.
  uint64_t Poison;
  RegionKind Kind;
  /// A hash of the name that suppressions know it by; 0 for the heap.
  uint32_t NameId;
};
static_assert(sizeof(Region) == 32);

namespace shadow {

/// 0 for unknown addresses; else the byte offset of a Region with RegionTag
/// added, or of a node with its nodeTag(). The root node is at offset 0.
using Entry = uint32_t;
constexpr Entry RegionTag = 1, TagMask = 15;

constexpr unsigned AddressBits = 48;
/// The address bits that a wide node tells apart.
constexpr unsigned WideBits = 9;
constexpr unsigned PageShift = 12, LineShift = 8, LeafShift = 3;
constexpr uint32_t NarrowNodesVersion = 5;

constexpr Entry nodeTag(unsigned Bits) { return (WideBits - Bits) << 1; }
constexpr unsigned bitsOf(Entry Node) {
  return WideBits - ((Node & TagMask) >> 1);
}
constexpr uint32_t nodeSize(unsigned Bits) { return sizeof(Entry) << Bits; }

/// No two allocations may share one of these.
constexpr uint64_t Granule = uint64_t(1) << LeafShift;

/// Each hint is a Range, and NoMemory if unused. It ends HintBias bytes early,
/// at the last safe start of the commonest access.
constexpr uint32_t HintsOffset = nodeSize(WideBits);
constexpr unsigned HintBits = 11;
constexpr uint32_t HintsEnd = HintsOffset + (sizeof(Range) << HintBits);
constexpr uint64_t HintBias = 8;
/// Over 2^35 it is akin to the golden section, and spreads whole pages evenly.
constexpr uint32_t HintFactor = 0xeda42626;
constexpr uint32_t HintMask = HintsEnd - HintsOffset - sizeof(Range);

constexpr uint32_t hintOffset(uint64_t Pointer) {
  return HintsOffset +
         (uint64_t(HintFactor) * uint32_t(Pointer) >> 32 & HintMask);
}
/// Where code of versions 2 to 4 looks.
constexpr uint32_t oldHintOffset(uint64_t Pointer) {
  return HintsOffset +
         (uint32_t(Pointer) * 0x9e3779b1 >> (32 - HintBits)) * sizeof(Range);
}

/// Each is a Range, and NoMemory if unused.
constexpr uint32_t HostBlocksOffset = HintsEnd;
constexpr uint32_t NumHostBlocks = 128;
constexpr uint32_t HostBlocksEnd =
    HostBlocksOffset + NumHostBlocks * sizeof(Range);

/// The last of those that begins at or below \p Address, or else the first.
inline Range hostBlockNear(uint64_t Shadow, uint64_t Address) {
  uint32_t At = HostBlocksOffset;
  for (uint32_t Step = NumHostBlocks / 2 * sizeof(Range); Step >= sizeof(Range);
       Step /= 2)
    if (loadInvariant(*objectAt<const Range>(Shadow + (At + Step))).Begin <=
        Address)
      At += Step;
  return loadInvariant(*objectAt<const Range>(Shadow + At));
}

/// The offset of \p Address's entry in \p Node, whose lowest bit is \p Shift.
inline uint32_t entryOffset(Entry Node, uint64_t Address, unsigned Shift) {
  uint32_t Index = uint32_t(Address >> Shift) & ((1U << bitsOf(Node)) - 1);
  return (Node & ~TagMask) + Index * sizeof(Entry);
}

/// Passes to \p Visit the region that holds \p Address or has it in a redzone,
/// unless the address is unknown. Returns how many of its lowest bits made no
/// difference.
template <typename VisitFn>
unsigned visit(uint64_t Shadow, uint64_t Address, VisitFn Visit) {
  Entry Node = 0;
  unsigned Shift = AddressBits;
  do {
    Shift -= bitsOf(Node);
    Node = loadInvariant(
        *objectAt<const Entry>(Shadow + entryOffset(Node, Address, Shift)));
    // One test for both 0 and a Region keeps the loop short on a GPU.
  } while ((int32_t(Node >> 1 | Node << 31) > 0) & (Shift > LeafShift));
  if ((Node & RegionTag) > uint32_t(Address >> AddressBits))
    Visit(*objectAt<const Region>(Shadow + (Node - RegionTag)));
  return Shift;
}

/// That region, or null.
inline const Region *lookup(uint64_t Shadow, uint64_t Address) {
  const Region *Found = nullptr;
  visit(Shadow, Address, [&](const Region &R) { Found = &R; });
  return Found;
}

} // namespace shadow
} // namespace omptarget_asan::abi

#endif // OMPTARGET_ASAN_ABI_SHADOW_H
