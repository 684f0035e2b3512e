//===- Allocator.cpp - VRAM, system memory and locked memory --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "memory/Allocator.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstdlib>

using namespace llvm;

namespace amdgpusim {

/// More than any pool holds, and small enough that rounding cannot wrap.
static constexpr uint64_t MaxSystemBytes = uint64_t(1) << 40;

/// The addresses that a mapping takes up, with its guard page.
static uint64_t footprint(uint64_t Size) {
  return alignTo(Size + PageSize, Allocator::BlockSize);
}

Expected<std::unique_ptr<Allocator>> Allocator::create(const Architecture &Arch,
                                                       const Config &Options,
                                                       Statistics &Stats) {
  // Guard pages can double what VRAM takes up, and locked memory needs room.
  Expected<Pages> Reserved =
      Pages::reserve(2 * Arch.MemoryBytes * (Options.Devices + 1));
  if (!Reserved)
    return Reserved.takeError();
  return std::unique_ptr<Allocator>(
      new Allocator(Arch, Options, Stats, std::move(*Reserved)));
}

Allocator::Allocator(const Architecture &Arch, const Config &Options,
                     Statistics &Stats, Pages Range)
    : Arch(Arch), Stats(Stats),
      Direction(Options.AscendingAddresses ? FreeRanges::End::Low
                                           : FreeRanges::End::High),
      UseFragments(StringRef(std::getenv("HSA_DISABLE_FRAGMENT_ALLOCATOR")) !=
                   "1"),
      HasLargeBar(Options.LargeBar), Reserved(std::move(Range)),
      Devices(Options.Devices) {
  // The first block stays unused, as a guard against the mapping below.
  Addresses.add(alignTo(Reserved.address(), BlockSize) + BlockSize,
                Reserved.size() - 2 * BlockSize);
  if (Options.hasXnack(Arch))
    Table.enableXnack({Reserved.address(), Reserved.size()});
}

Expected<uint64_t> Allocator::takeAddresses(uint64_t Size) {
  if (auto Address = Addresses.take(footprint(Size), Direction))
    return *Address;
  return createStringError("out of device addresses");
}

Expected<std::shared_ptr<Mapping>> Allocator::mapVram(unsigned Device,
                                                      uint64_t Size) {
  auto Range = std::make_shared<Mapping>();
  if (Error Err = takeAddresses(Size).moveInto(Range->Address))
    return Err;
  if (Error Err = (HasLargeBar ? Pages::allocateWithAlias(Size, Range->Address)
                               : Pages::allocate(Size))
                      .moveInto(Range->Backing)) {
    Addresses.add(Range->Address, footprint(Size));
    return Err;
  }
  Range->Size = Size;
  Range->Data = Range->Backing.data();
  Table.map(Range, DeviceSet(1) << Device);
  return Range;
}

void Allocator::unmapBlock(uint64_t Block) {
  uint64_t Size = Table.find(Block)->Size;
  if (HasLargeBar)
    Pages::removeAlias(Size, Block);
  Addresses.add(Block, footprint(Size));
  Table.unmap(Block);
}

Expected<uint64_t> Allocator::takeFragment(unsigned Device, uint64_t Size) {
  FreeRanges &Fragments = Devices[Device].Fragments;
  std::optional<uint64_t> Address = Fragments.take(Size);
  if (!Address) {
    Expected<std::shared_ptr<Mapping>> Block = mapVram(Device, BlockSize);
    if (!Block)
      return Block.takeError();
    Fragments.add((*Block)->Address, BlockSize);
    Address = Fragments.take(Size);
  }

  // Recycled bytes keep what they held. New ones are made to look recycled.
  std::shared_ptr<const Mapping> Block = Table.find(*Address);
  uint64_t &Used = UsedBytes[Block->Address];
  if (uint64_t End = *Address + Size - Block->Address; End > Used) {
    fillWithJunk(Block->Data + Used, End - Used);
    Used = End;
  }
  return *Address;
}

Error Allocator::checkCapacity(unsigned Device, uint64_t Size) const {
  if (Size > Arch.MemoryBytes - Devices[Device].BytesInUse)
    return createStringError("out of device memory");
  return Error::success();
}

uint64_t Allocator::recordOnDevice(Allocation::KindTy Kind, unsigned Device,
                                   uint64_t Address, uint64_t Size) {
  uint64_t Block = Table.find(Address)->Address;
  Allocations[Address] = {Kind, Address, Address, Size, Device, Block};
  Devices[Device].BytesInUse += alignTo(Size, PageSize);
  uint64_t Total = 0;
  for (const DeviceMemory &Memory : Devices)
    Total += Memory.BytesInUse;
  Stats.noteDeviceBytes(Total);
  return Address;
}

Expected<uint64_t> Allocator::allocateVram(unsigned Device, uint64_t Size) {
  std::lock_guard Lock(Mutex);
  if (Error Err = checkCapacity(Device, Size))
    return Err;

  uint64_t Address = 0;
  if (UseFragments && Size <= BlockSize) {
    uint64_t Rounded = alignTo(Size, PageSize);
    if (Error Err = takeFragment(Device, Rounded).moveInto(Address))
      return Err;
  } else {
    Expected<std::shared_ptr<Mapping>> Block =
        mapVram(Device, alignTo(Size, UseFragments ? BlockSize : PageSize));
    if (!Block)
      return Block.takeError();
    dirtyStart((*Block)->Data, (*Block)->Size);
    Address = (*Block)->Address;
  }
  return recordOnDevice(Allocation::Vram, Device, Address, Size);
}

Expected<uint64_t> Allocator::allocateCode(unsigned Device, uint64_t Size) {
  std::lock_guard Lock(Mutex);
  if (Error Err = checkCapacity(Device, Size))
    return Err;
  Expected<std::shared_ptr<Mapping>> Block =
      mapVram(Device, alignTo(Size, PageSize));
  if (!Block)
    return Block.takeError();
  return recordOnDevice(Allocation::Code, Device, (*Block)->Address, Size);
}

Expected<uint64_t> Allocator::allocateSystem(uint64_t Size, DeviceSet Granted) {
  if (Size > MaxSystemBytes)
    return createStringError("out of system memory");
  auto Range = std::make_shared<Mapping>();
  Range->Size = alignTo(Size, PageSize);
  if (Error Err = Pages::allocate(Range->Size).moveInto(Range->Backing))
    return Err;
  uint64_t Address = Range->Address = Range->Backing.address();
  Range->Data = Range->Backing.data();
  Range->IsSystem = true;
  dirtyStart(Range->Data, Range->Size);

  std::lock_guard Lock(Mutex);
  Table.map(std::move(Range), Granted);
  Allocations[Address] = {Allocation::System, Address, Address, Size,
                          /*Device=*/0,       Address};
  return Address;
}

bool Allocator::isFragment(const Allocation &A) const {
  return UsedBytes.count(A.Block);
}

void Allocator::release(const Allocation &Freed) {
  if (Freed.Kind == Allocation::System)
    return Table.unmap(Freed.Block);
  if (Freed.Kind == Allocation::Locked)
    return unmapBlock(Freed.Block);

  DeviceMemory &Memory = Devices[Freed.Device];
  uint64_t Rounded = alignTo(Freed.Size, PageSize);
  Memory.BytesInUse -= Rounded;
  if (!isFragment(Freed))
    return unmapBlock(Freed.Block);

  // Empty blocks are cached, as long as they do not dwarf what is in use.
  constexpr uint64_t SpareBlocks = 32;
  Memory.Fragments.add(Freed.Address, Rounded);
  if (UsedBytes.size() > SpareBlocks + 2 * Memory.BytesInUse / BlockSize &&
      Memory.Fragments.removeWhole(Freed.Block, BlockSize)) {
    UsedBytes.erase(Freed.Block);
    unmapBlock(Freed.Block);
  }
}

bool Allocator::free(uint64_t Address) {
  std::lock_guard Lock(Mutex);
  auto Found = Allocations.find(Address);
  if (Found == Allocations.end() || Found->second.Kind == Allocation::Locked)
    return false;
  release(Found->second);
  Allocations.erase(Found);
  return true;
}

bool Allocator::allowAccess(uint64_t Address, DeviceSet Granted) {
  std::lock_guard Lock(Mutex);
  auto Found = Allocations.find(Address);
  if (Found == Allocations.end())
    return false;
  const Allocation &A = Found->second;
  if (A.isOnDevice())
    Granted |= DeviceSet(1) << A.Device;
  // The block's other fragments keep what they were granted.
  if (isFragment(A))
    Granted |= Table.access(A.Block);
  Table.setAccess(A.Block, Granted);
  return true;
}

Expected<uint64_t> Allocator::lock(uint64_t HostAddress, uint64_t Size,
                                   DeviceSet Granted) {
  if (Size > MaxSystemBytes || !isMappedOnHost(HostAddress, Size) ||
      isDeviceAddress(HostAddress))
    return createStringError("only host memory can be locked");

  uint64_t Offset = HostAddress % PageSize;
  auto Range = std::make_shared<Mapping>();
  Range->Size = alignTo(Offset + Size, PageSize);
  Range->Data = reinterpret_cast<char *>(HostAddress - Offset);
  Range->IsSystem = true;

  std::lock_guard Lock(Mutex);
  if (Error Err = takeAddresses(Range->Size).moveInto(Range->Address))
    return Err;
  uint64_t Address = Range->Address + Offset;
  Allocations[Address] = {Allocation::Locked, Address,       HostAddress, Size,
                          /*Device=*/0,       Range->Address};
  Locks.emplace(HostAddress, Address);
  Table.map(std::move(Range), Granted);
  return Address;
}

void Allocator::unlock(uint64_t HostAddress) {
  std::lock_guard Lock(Mutex);
  // Threads that lock the same memory cannot say whose lock they are ending,
  // so all of them last until the last unlock.
  auto [First, Last] = Locks.equal_range(HostAddress);
  if (First == Last)
    return;
  if (++EndedLocks[HostAddress] < std::distance(First, Last))
    return;
  for (const auto &[Host, Address] : make_range(First, Last)) {
    release(Allocations.at(Address));
    Allocations.erase(Address);
  }
  Locks.erase(First, Last);
  EndedLocks.erase(HostAddress);
}

bool Allocator::isOrdinaryMemory(uint64_t Address, uint64_t Size) const {
  if (Size > MaxSystemBytes || !isMappedOnHost(Address, Size) ||
      isDeviceAddress(Address))
    return false;
  std::lock_guard Lock(Mutex);
  auto Next = Allocations.lower_bound(Address + Size);
  if (Next == Allocations.begin())
    return true;
  const Allocation &Last = std::prev(Next)->second;
  return Last.Address + Last.Size <= Address;
}

std::optional<Allocation> Allocator::find(uint64_t Address) const {
  std::lock_guard Lock(Mutex);
  if (auto Next = Allocations.upper_bound(Address);
      Next != Allocations.begin()) {
    const Allocation &A = std::prev(Next)->second;
    if (Address - A.Address < A.Size)
      return A;
  }
  for (const auto &[Host, DeviceAddress] : Locks) {
    const Allocation &A = Allocations.at(DeviceAddress);
    if (Address - Host < A.Size)
      return A;
  }
  return std::nullopt;
}

} // namespace amdgpusim
