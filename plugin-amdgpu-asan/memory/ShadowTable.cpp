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
  for (uint32_t At = HintsOffset; At < HostBlocksEnd; At += sizeof(Range))
    store(At, abi::NoMemory);
}

uint32_t ShadowTable::newPage() {
  size_t Offset = Bytes.size();
  if (Offset + PageSize > UINT32_MAX)
    report_fatal_error(
        "AddressSanitizer: too many device allocations for the shadow");
  Bytes.resize(Offset + PageSize);
  Changed.push_back(true);
  Population.push_back(0);
  return Offset;
}

Entry ShadowTable::newNode() {
  if (FreeNodes.empty())
    return newPage();
  Entry Node = FreeNodes.back();
  FreeNodes.pop_back();
  return Node;
}

uint32_t ShadowTable::newRegion() {
  if (FreeRegions.empty())
    for (uint32_t Page = newPage(), End = Page + PageSize; End > Page;)
      FreeRegions.push_back(End -= sizeof(abi::Region));
  uint32_t Offset = FreeRegions.back();
  FreeRegions.pop_back();
  return Offset;
}

/// Sets the entries for \p Block, which lies below \p Node. Only the first and
/// the last can be partly covered, so it recurses at most twice a level.
void ShadowTable::fill(Entry Node, unsigned Shift, Range Block, Entry Value) {
  uint64_t Span = uint64_t(1) << Shift;
  for (uint64_t Begin = Block.Begin; Begin < Block.End;) {
    uint64_t End = std::min(alignDown(Begin, Span) + Span, Block.End);
    uint32_t Offset = entryOffset(Node, Begin, Shift);
    Entry Old, New = Value;
    std::memcpy(&Old, &Bytes[Offset], sizeof(Old));

    if (End - Begin < Span) {
      New = Old ? Old : newNode();
      fill(New, Shift - BitsPerLevel, {Begin, End}, Value);
      if (!Population[New / PageSize])
        FreeNodes.push_back(std::exchange(New, 0));
    }
    if (New != Old) {
      store(Offset, New);
      Population[Node / PageSize] += (New != 0) - (Old != 0);
    }
    Begin = End;
  }
}

uint32_t ShadowTable::regionOffsetOf(Range Block) const {
  return reinterpret_cast<const char *>(lookup(Block.Begin)) - Bytes.data();
}

void ShadowTable::insert(Range Block, const abi::Region &R) {
  assert(Block.size() && (Block.Begin | Block.End) % Granule == 0 &&
         "not whole granules");
  uint32_t Offset = newRegion();
  store(Offset, R);
  fill(0, RootShift, Block, Offset + RegionTag);
}

void ShadowTable::update(Range Block, const abi::Region &R) {
  store(regionOffsetOf(Block), R);
}

void ShadowTable::erase(Range Block) {
  FreeRegions.push_back(regionOffsetOf(Block));
  fill(0, RootShift, Block, 0);
}

void ShadowTable::addHint(uint64_t Pointer, Range Object) {
  store(hintOffset(Pointer), Object);
}

void ShadowTable::withdrawHint(uint64_t Pointer, Range Object) {
  if (hintFor(Pointer).Begin == Object.Begin)
    addHint(Pointer, abi::NoMemory);
}

Range ShadowTable::hintFor(uint64_t Pointer) const {
  Range Hint;
  std::memcpy(&Hint, &Bytes[hintOffset(Pointer)], sizeof(Hint));
  return Hint;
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
