//===- BlockPool.cpp - Gets small blocks from a device in bulk ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BlockPool.h"

using namespace llvm;
using namespace omptarget_asan;

void BlockPool::addHole(Slab &S, uint64_t Address, uint64_t Size) {
  S.Holes.emplace(Address, Size);
  HolesBySize[S.Owner].emplace(Size, Address);
}

/// Returns its size, or 0 if none begins at \p Address.
uint64_t BlockPool::removeHole(Slab &S, uint64_t Address) {
  auto Hole = S.Holes.extract(Address);
  if (!Hole)
    return 0;
  HolesBySize[S.Owner].erase({Hole.mapped(), Address});
  return Hole.mapped();
}

Error BlockPool::removeSlab(SlabMap::iterator It) {
  SlabMap::node_type Removed = Slabs.extract(It);
  removeHole(Removed.mapped(), Removed.key() + Margin);
  return Removed.mapped().Owner->release(Removed.key(), MemoryKind::Device);
}

std::optional<uint64_t> BlockPool::cut(Device &D, uint64_t Size,
                                       MemoryKind Kind) {
  if (Kind != MemoryKind::Device || Size > MaxBlockSize)
    return std::nullopt;
  const auto &Holes = HolesBySize[&D];
  if (Holes.empty() || Holes.rbegin()->first < Size) {
    std::optional<uint64_t> Address =
        expectedToOptional(D.allocate(SlabSize, Kind));
    if (!Address)
      return std::nullopt;
    addHole(Slabs[*Address] = {&D, {}}, *Address + Margin, capacity());
  }

  uint64_t Address = Holes.lower_bound({Size, 0})->second;
  Slab &S = slabOf(Address)->second;
  uint64_t End = Address + removeHole(S, Address);
  // While an address stays unused, a stale pointer to it is still noticed.
  if (S.LastEnd > Address && S.LastEnd + Size <= End) {
    addHole(S, Address, S.LastEnd - Address);
    Address = S.LastEnd;
  }
  S.LastEnd = Address + Size;
  if (S.LastEnd < End)
    addHole(S, S.LastEnd, End - S.LastEnd);
  Sizes.emplace(Address, Size);
  return Address;
}

Expected<uint64_t> BlockPool::allocate(Device &D, uint64_t Size,
                                       MemoryKind Kind) {
  if (std::optional<uint64_t> Address = cut(D, Size, Kind))
    return *Address;
  return D.allocate(Size, Kind);
}

Error BlockPool::release(Device &D, uint64_t Address, MemoryKind Kind) {
  auto Block = Sizes.extract(Address);
  if (!Block)
    return D.release(Address, Kind);

  auto It = slabOf(Address);
  Slab &S = It->second;
  uint64_t End = Address + Block.mapped();
  End += removeHole(S, End);
  if (auto Next = S.Holes.lower_bound(Address); Next != S.Holes.begin())
    if (auto [Before, Size] = *std::prev(Next); Before + Size == Address)
      Address -= removeHole(S, Before);
  // The last room stays, or a loop would allocate and release it in every turn.
  const auto &Holes = HolesBySize[&D];
  bool HasOtherRoom = !Holes.empty() && Holes.rbegin()->first >= SlabSize / 2;
  addHole(S, Address, End - Address);
  return isEmpty(S) && HasOtherRoom ? removeSlab(It) : Error::success();
}

Error BlockPool::trim() {
  Error E = Error::success();
  for (auto It = Slabs.begin(); It != Slabs.end();)
    if (auto Each = It++; isEmpty(Each->second))
      E = joinErrors(std::move(E), removeSlab(Each));
  return E;
}

void BlockPool::forget(Device &D) {
  for (const auto &[Address, S] : make_early_inc_range(Slabs)) {
    if (S.Owner != &D)
      continue;
    Sizes.erase(Sizes.lower_bound(Address),
                Sizes.lower_bound(Address + SlabSize));
    Slabs.erase(uint64_t(Address));
  }
  HolesBySize.erase(&D);
}

uint64_t BlockPool::spareBytes() const {
  uint64_t Bytes = Slabs.size() * SlabSize;
  for (uint64_t Size : make_second_range(Sizes))
    Bytes -= Size;
  return Bytes;
}
