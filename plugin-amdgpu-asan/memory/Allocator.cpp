//===- Allocator.cpp - Redzones and quarantine ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Allocator.h"
#include "omptarget-asan/Image.h"

using namespace llvm;
using namespace omptarget_asan;

/// The unit, and the alignment, in which a device hands out memory.
static constexpr uint64_t PageSize = 4096;
static constexpr size_t ReleasedToRemember = 1024;

void Allocator::enable(uint64_t Redzone, uint64_t Quarantined) {
  MinRedzone = std::max<uint64_t>(Redzone, 1);
  QuarantineSize = Quarantined;
}

std::optional<Allocator::Placement> Allocator::pack(Device &D, uint64_t Size,
                                                    MemoryKind Kind) {
  uint64_t Half = divideCeil(std::max(MinRedzone, Size / 128), 2);
  if (!MayPack || NumLive < MaxRoomy || Half > SlabMargin)
    return std::nullopt;
  uint64_t Left = alignTo(Half, abi::BufferAlignment);
  uint64_t Total = alignTo(Left + Size + Half, abi::BufferAlignment);
  std::optional<uint64_t> Begin = Packed.cut(D, Total, Kind);
  if (!Begin)
    return std::nullopt;
  return Placement{Left, {*Begin, *Begin + Total}};
}

Expected<Allocator::Placement> Allocator::place(Device &D, uint64_t Size,
                                                MemoryKind Kind,
                                                uint64_t HostAddress) {
  uint64_t Left = 0, Total = alignTo(Size, abi::shadow::Granule);
  // No device has that much, and the sums below would wrap around.
  if (MinRedzone && Size >> abi::shadow::AddressBits == 0) {
    if (std::optional<Placement> Tight = pack(D, Size, Kind))
      return *Tight;
    uint64_t Redzone = std::max(MinRedzone, Size / 128);
    // A type's alignment divides both its size and its address.
    uint64_t Alignment = MinAlign(Size, HostAddress);
    Left =
        alignTo(Redzone, std::clamp(Alignment, abi::BufferAlignment, PageSize));
    Total = alignTo(Left + Size + Redzone, PageSize);
  }
  Expected<uint64_t> Begin =
      Left ? Pool.allocate(D, Total, Kind) : D.allocate(Total, Kind);
  if (!Begin)
    return Begin.takeError();
  return Placement{Left, {*Begin, *Begin + Total}};
}

Expected<Allocation &> Allocator::allocate(Device &D, uint64_t Size,
                                           MemoryKind Kind,
                                           uint64_t HostAddress) {
  Expected<Placement> P = place(D, Size, Kind, HostAddress);
  if (!P && (!Quarantine.empty() || spareBytes())) {
    consumeError(P.takeError());
    if (Error E = releaseAllFreed())
      return E;
    P = place(D, Size, Kind, HostAddress);
  }
  if (!P)
    return P.takeError();

  Allocation A;
  A.Block = P->Block;
  A.Object = {A.Block.Begin + P->Offset, A.Block.Begin + P->Offset + Size};
  A.Owner = &D;
  A.Kind = Kind;
  Peak.Objects = std::max(Peak.Objects, Bytes.Objects += Size);
  Peak.Redzones =
      std::max(Peak.Redzones, Bytes.Redzones += A.Block.size() - Size);
  ++NumLive;
  A.RequestedSize = Size;
  return Map.insert(A);
}

Error Allocator::release(Allocation &A) {
  BlockPool &Source = Packed.hasCut(A.Block.Begin) ? Packed : Pool;
  Error E = Source.release(*A.Owner, A.Block.Begin, A.Kind);
  if (A.Poison)
    E = joinErrors(std::move(E),
                   A.Owner->release(A.Poison, MemoryKind::Device));
  if (Released.size() == ReleasedToRemember)
    Released.pop_front();
  Released.push_back(A);
  Map.erase(A);
  return E;
}

Error Allocator::shrinkQuarantine(uint64_t Limit) {
  while (Bytes.Quarantine > Limit) {
    Allocation &Oldest = *Quarantine.front();
    Quarantine.pop_front();
    Bytes.Quarantine -= Oldest.Block.size();
    if (Error E = release(Oldest))
      return E;
  }
  return Error::success();
}

Error Allocator::releaseAllFreed() {
  Error E = shrinkQuarantine(0);
  return joinErrors(std::move(E), joinErrors(Pool.trim(), Packed.trim()));
}

Error Allocator::free(Allocation &A) {
  Map.edit(A, [](Allocation &Freed) { Freed.IsFreed = true; });
  --NumLive;
  Bytes.Objects -= A.RequestedSize;
  Bytes.Redzones -= A.Block.size() - A.RequestedSize;
  // It would push all others out, and then go itself.
  if (A.Block.size() > QuarantineSize)
    return release(A);
  Quarantine.push_back(&A);
  Peak.Quarantine =
      std::max(Peak.Quarantine, Bytes.Quarantine += A.Block.size());
  return shrinkQuarantine(QuarantineSize);
}

Error Allocator::detach(Device &D) {
  Error E = releaseAllFreed();
  Pool.forget(D);
  Packed.forget(D);
  for (Allocation &A : make_early_inc_range(Map.all()))
    if (A.Owner == &D)
      Map.erase(A);
  Released.clear();
  return E;
}

const Allocation *Allocator::findReleased(uint64_t Address) const {
  if (Map.find(Address))
    return nullptr;
  auto It = find_if(reverse(Released), [&](const Allocation &A) {
    return A.Block.contains(Address);
  });
  return It == Released.rend() ? nullptr : &*It;
}
