//===- DeviceShadow.cpp - One device's copy of the shadow -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceShadow.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr uint64_t PinnedSize = 512 << 10;

/// \p Bytes are padded with zeros to \p Size.
Error DeviceShadow::addPatch(uint64_t Offset, ArrayRef<char> Bytes,
                             uint64_t Size) {
  // libomptarget copies pinned memory in one step. For other memory, each copy
  // after a batch's first would wait for a host thread to pin it.
  if (!Pinned)
    if (Error E = D.allocate(PinnedSize, MemoryKind::Pinned).moveInto(Pinned))
      return E;
  char *Place = abi::objectAt<char>(Pinned + PinnedBytesUsed);
  if (Size <= PinnedSize - PinnedBytesUsed)
    PinnedBytesUsed += Size;
  else
    Place = Unpinned.emplace_back(Size).data();
  std::fill(copy(Bytes, Place), Place + Size, 0);
  Patches.push_back({Address + Offset, {Place, Size}});
  return Error::success();
}

Error DeviceShadow::stage(const ShadowTable &Table, const BitVector &Stale) {
  constexpr uint64_t PageSize = ShadowTable::PageSize;
  ArrayRef<char> Bytes = Table.bytes();
  // Widening changes paths that running kernels follow.
  if (std::exchange(IsWide, Table.isWide()) != Table.isWide() ||
      Bytes.size() > Capacity) {
    // Running kernels may still read the old copy, so it stays. All that were
    // outgrown are together smaller than the new one.
    uint64_t Larger = std::max<uint64_t>(PowerOf2Ceil(Bytes.size()), 256 << 10);
    if (Error E = D.allocate(Larger, MemoryKind::Device).moveInto(Address))
      return E;
    Capacity = Larger;
    // The rest is zeroed, since a running kernel may follow an entry whose node
    // is not yet there.
    return addPatch(0, Bytes, Capacity);
  }

  // Starting a copy costs more than a few pages do.
  constexpr uint64_t LargestGap = 64 * PageSize;
  SmallVector<Range> Runs;
  for (uint64_t Page : Stale.set_bits()) {
    uint64_t Begin = Page * PageSize;
    if (Runs.empty() || Begin - Runs.back().End > LargestGap)
      Runs.push_back({Begin, Begin});
    Runs.back().End = Begin + PageSize;
  }
  for (Range Run : Runs)
    if (Error E =
            addPatch(Run.Begin, Bytes.slice(Run.Begin, Run.size()), Run.size()))
      return E;
  return Error::success();
}

Expected<uint64_t> DeviceShadow::upload() {
  if (Error E = D.write(Patches))
    return E;
  Patches.clear();
  PinnedBytesUsed = 0;
  Unpinned.clear();
  return Address;
}
