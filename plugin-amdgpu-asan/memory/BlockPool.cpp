//===- BlockPool.cpp - Gets small blocks from a device in bulk ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BlockPool.h"

using namespace llvm;
using namespace omptarget_asan;

Error BlockPool::addSlab(Device &D, uint64_t BlockSize) {
  Expected<uint64_t> Address = D.allocate(SlabSize, MemoryKind::Device);
  if (!Address)
    return Address.takeError();
  Slab &New = Slabs[*Address] = {&D, BlockSize, {}};
  for (uint64_t Index = SlabSize / BlockSize; Index--;)
    New.FreeBlocks.push_back(*Address + Index * BlockSize);
  WithRoom[{&D, BlockSize}].insert(*Address);
  return Error::success();
}

Error BlockPool::removeSlab(SlabMap::iterator It) {
  SlabMap::node_type Removed = Slabs.extract(It);
  const Slab &S = Removed.mapped();
  WithRoom[{S.Owner, S.BlockSize}].erase(Removed.key());
  return S.Owner->release(Removed.key(), MemoryKind::Device);
}

Expected<uint64_t> BlockPool::allocate(Device &D, uint64_t Size,
                                       MemoryKind Kind) {
  if (Kind != MemoryKind::Device || Size > MaxBlockSize)
    return D.allocate(Size, Kind);
  std::set<uint64_t> &Candidates = WithRoom[{&D, Size}];
  // A device that has no room for a slab may still have it for the block.
  if (Candidates.empty() && errorToBool(addSlab(D, Size)))
    return D.allocate(Size, Kind);

  std::vector<uint64_t> &Free = Slabs.at(*Candidates.begin()).FreeBlocks;
  uint64_t Address = Free.back();
  Free.pop_back();
  if (Free.empty())
    Candidates.erase(Candidates.begin());
  return Address;
}

Error BlockPool::release(Device &D, uint64_t Address, MemoryKind Kind) {
  auto It = Slabs.upper_bound(Address);
  if (It == Slabs.begin() || Address - std::prev(It)->first >= SlabSize)
    return D.release(Address, Kind);

  --It;
  Slab &S = It->second;
  S.FreeBlocks.push_back(Address);
  std::set<uint64_t> &Candidates = WithRoom[{&D, S.BlockSize}];
  Candidates.insert(It->first);
  // The last one stays, or a loop would allocate and release it in every turn.
  return S.isEmpty() && Candidates.size() > 1 ? removeSlab(It)
                                              : Error::success();
}

Error BlockPool::trim() {
  Error E = Error::success();
  for (auto It = Slabs.begin(); It != Slabs.end();)
    if (auto Each = It++; Each->second.isEmpty())
      E = joinErrors(std::move(E), removeSlab(Each));
  return E;
}

void BlockPool::forget(Device &D) {
  for (auto It = Slabs.begin(); It != Slabs.end();)
    It = It->second.Owner == &D ? Slabs.erase(It) : std::next(It);
  WithRoom.erase(WithRoom.lower_bound({&D, 0}),
                 WithRoom.upper_bound({&D, MaxBlockSize}));
}

uint64_t BlockPool::spareBytes() const {
  uint64_t Bytes = 0;
  for (const auto &[Address, S] : Slabs)
    Bytes += S.FreeBlocks.size() * S.BlockSize + SlabSize % S.BlockSize;
  return Bytes;
}
