//===- ShadowTable.cpp - The host's copy of the shadow --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ShadowTable.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::abi::shadow;

template <typename T> void ShadowTable::store(uint32_t Offset, const T &Value) {
  std::memcpy(&Bytes[Offset], &Value, sizeof(T));
  Changed.set(Offset / PageSize);
}

ShadowTable::ShadowTable() {
  while (Bytes.size() < HostBlocksEnd)
    newPage();
  clearHints();
  setHostBlocks({});
}

uint32_t ShadowTable::newPage() {
  size_t Offset = Bytes.size();
  if (Offset + PageSize > UINT32_MAX)
    report_fatal_error(
        "AddressSanitizer: too many device allocations for the shadow");
  Bytes.resize(Offset + PageSize);
  Changed.push_back(true);
  return Offset;
}

/// A page is cut into pieces of one size, for one use.
uint32_t ShadowTable::takePiece(std::vector<uint32_t> &Free, uint32_t Size) {
  if (Free.empty())
    for (uint32_t Page = newPage(), End = Page + PageSize; End > Page;)
      Free.push_back(End -= Size);
  uint32_t Offset = Free.back();
  Free.pop_back();
  return Offset;
}

Entry ShadowTable::newNode(unsigned Bits) {
  return takePiece(FreeNodes[Bits], nodeSize(Bits)) + nodeTag(Bits);
}

Entry ShadowTable::entryAt(uint32_t Offset) const {
  Entry Value;
  std::memcpy(&Value, &Bytes[Offset], sizeof(Value));
  return Value;
}

bool ShadowTable::isEmpty(Entry Node) const {
  static constexpr char Zeros[PageSize] = {};
  return !std::memcmp(&Bytes[Node & ~TagMask], Zeros, nodeSize(bitsOf(Node)));
}

/// The width of a node that spans 2^\p Shift bytes, unless all are wide.
static unsigned narrowBitsAt(unsigned Shift) {
  if (Shift > PageShift)
    return WideBits;
  return Shift - (Shift == PageShift ? LineShift : LeafShift);
}

/// Sets the entries for \p Block, which lies in the 2^\p Shift bytes of \p
/// Node. Only the first and the last can be partly covered, so it recurses at
/// most twice a level.
void ShadowTable::fill(Entry Node, unsigned Shift, Range Block, Entry Value) {
  Shift -= bitsOf(Node);
  uint64_t Span = uint64_t(1) << Shift;
  for (uint64_t Begin = Block.Begin; Begin < Block.End;) {
    uint64_t End = std::min(alignDown(Begin, Span) + Span, Block.End);
    uint32_t Offset = entryOffset(Node, Begin, Shift);
    Entry Old = entryAt(Offset), New = Value;
    if (End - Begin < Span) {
      New = Old ? Old : newNode(IsWide ? WideBits : narrowBitsAt(Shift));
      fill(New, Shift, {Begin, End}, Value);
      if (!Value && isEmpty(New)) {
        FreeNodes[bitsOf(New)].push_back(New & ~TagMask);
        New = 0;
      }
    }
    if (New != Old)
      store(Offset, New);
    Begin = End;
  }
}

/// \p Node spans 2^\p Shift bytes from \p First.
void ShadowTable::widenBelow(Entry Node, unsigned Shift, uint64_t First) {
  Shift -= WideBits;
  for (uint64_t Index = 0; Index < 1 << WideBits; ++Index) {
    uint64_t Begin = First + (Index << Shift);
    uint32_t Offset = entryOffset(Node, Begin, Shift);
    Entry Child = entryAt(Offset);
    if (!Child || Child & RegionTag)
      continue;
    if (Shift > PageShift) {
      widenBelow(Child, Shift, Begin);
      continue;
    }
    Entry Wide = newNode(WideBits);
    for (uint64_t At = Begin; At < Begin + (1 << PageShift); At += Granule)
      if (lookup(At))
        store(entryOffset(Wide, At, LeafShift),
              regionOffsetOf({At, At + Granule}) + RegionTag);
    store(Offset, Wide);
  }
}

void ShadowTable::widen() {
  if (std::exchange(IsWide, true))
    return;
  widenBelow(0, AddressBits, 0);
  // They could no longer be found, to be withdrawn.
  clearHints();
}

uint32_t ShadowTable::regionOffsetOf(Range Block) const {
  return reinterpret_cast<const char *>(lookup(Block.Begin)) - Bytes.data();
}

void ShadowTable::insert(Range Block, const abi::Region &R) {
  assert(Block.size() && (Block.Begin | Block.End) % Granule == 0 &&
         "not whole granules");
  uint32_t Offset = takePiece(FreeRegions, sizeof(abi::Region));
  store(Offset, R);
  fill(0, AddressBits, Block, Offset + RegionTag);
}

void ShadowTable::update(Range Block, const abi::Region &R) {
  store(regionOffsetOf(Block), R);
}

void ShadowTable::erase(Range Block) {
  FreeRegions.push_back(regionOffsetOf(Block));
  fill(0, AddressBits, Block, 0);
}

uint32_t ShadowTable::offsetOfHint(uint64_t Pointer) const {
  return IsWide ? oldHintOffset(Pointer) : hintOffset(Pointer);
}

void ShadowTable::storeHint(uint32_t Offset, Range Object) {
  store(Offset, Range{Object.Begin, Object.End - HintBias});
}

void ShadowTable::clearHints() {
  for (uint32_t At = HintsOffset; At < HintsEnd; At += sizeof(Range))
    storeHint(At, abi::NoMemory);
}

void ShadowTable::addHint(uint64_t Pointer, Range Object) {
  storeHint(offsetOfHint(Pointer), Object);
}

void ShadowTable::withdrawHint(uint64_t Pointer, Range Object) {
  if (hintFor(Pointer).Begin == Object.Begin)
    addHint(Pointer, abi::NoMemory);
}

Range ShadowTable::hintFor(uint64_t Pointer) const {
  Range Hint;
  std::memcpy(&Hint, &Bytes[offsetOfHint(Pointer)], sizeof(Hint));
  return {Hint.Begin, Hint.End + HintBias};
}

void ShadowTable::setHostBlocks(ArrayRef<Range> Blocks) {
  assert(Blocks.size() <= NumHostBlocks && "no room for them");
  for (uint32_t Index = 0; Index < NumHostBlocks; ++Index)
    store(HostBlocksOffset + Index * sizeof(Range),
          Index < Blocks.size() ? Blocks[Index] : abi::NoMemory);
}

BitVector ShadowTable::takeChanges() {
  return std::exchange(Changed, BitVector(Changed.size()));
}
