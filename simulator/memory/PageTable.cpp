//===- PageTable.cpp - Which addresses each GPU can reach -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "memory/PageTable.h"

#include "llvm/ADT/STLExtras.h"

namespace amdgpusim {

void PageTable::map(std::shared_ptr<const Mapping> Range, DeviceSet Devices) {
  std::lock_guard Lock(Mutex);
  uint64_t Address = Range->Address;
  Entries[Address] = {std::move(Range), Devices};
}

void PageTable::unmap(uint64_t Address) {
  std::lock_guard Lock(Mutex);
  Entries.erase(Address);
  Generation.fetch_add(1, std::memory_order_release);
}

void PageTable::replace(llvm::ArrayRef<Entry> Old, llvm::ArrayRef<Entry> New) {
  std::lock_guard Lock(Mutex);
  // A pool may have taken the address since the program unmapped it.
  for (const Entry &E : Old)
    if (auto At = Entries.find(E.Range->Address);
        At != Entries.end() && At->second.Range == E.Range)
      Entries.erase(At);
  for (const Entry &E : New)
    Entries.emplace(E.Range->Address, E);
  Generation.fetch_add(1, std::memory_order_release);
}

DeviceSet PageTable::access(uint64_t Address) const {
  std::lock_guard Lock(Mutex);
  const Entry *Found = entryAround(Address);
  return Found ? Found->Devices : 0;
}

void PageTable::setAccess(uint64_t Address, DeviceSet Devices) {
  std::lock_guard Lock(Mutex);
  if (std::exchange(Entries.at(Address).Devices, Devices) & ~Devices)
    Generation.fetch_add(1, std::memory_order_release);
}

const PageTable::Entry *PageTable::entryAround(uint64_t Address) const {
  auto Next = Entries.upper_bound(Address);
  if (Next == Entries.begin())
    return nullptr;
  const Entry &Candidate = std::prev(Next)->second;
  return Candidate.Range->contains(Address) ? &Candidate : nullptr;
}

std::shared_ptr<const Mapping> PageTable::find(uint64_t Address,
                                               DeviceSet Devices) const {
  std::lock_guard Lock(Mutex);
  const Entry *Found = entryAround(Address);
  if (Found && (Found->Devices & Devices))
    return Found->Range;
  return hasXnack() ? findPageable(Address) : nullptr;
}

std::shared_ptr<const Mapping> PageTable::findPageable(uint64_t Address) const {
  if (NotPageable->contains(Address))
    return nullptr;
  auto Holds = [&](HostRange R) {
    return R.Begin <= Address && Address < R.End;
  };
  if (llvm::none_of(Pageable, Holds))
    Pageable = readableHostRanges();
  auto Found = llvm::find_if(Pageable, Holds);
  if (Found == Pageable.end())
    return nullptr;
  // Not IsSystem, as the driver moves such pages to the GPU that touches them.
  auto Range = std::make_shared<Mapping>();
  Range->Address = Found->Begin;
  Range->Size = Found->End - Found->Begin;
  Range->Data = reinterpret_cast<char *>(Found->Begin);
  Range->IsReadOnly = !Found->IsWritable;
  return Range;
}

void PageTable::forgetPageableMemory() const {
  std::lock_guard Lock(Mutex);
  if (!std::exchange(Pageable, {}).empty())
    Generation.fetch_add(1, std::memory_order_release);
}

std::shared_ptr<const Mapping> PageTable::find(uint64_t Address) const {
  std::lock_guard Lock(Mutex);
  const Entry *Found = entryAround(Address);
  return Found ? Found->Range : nullptr;
}

void PageTableCache::clear() {
  Windows.clear();
  Owners.clear();
}

Window PageTableCache::refill(uint64_t Address) {
  if (uint64_t Current = Table.generation(); Current != Generation) {
    clear();
    Generation = Current;
  }
  std::shared_ptr<const Mapping> Found =
      Table.find(Address, DeviceSet(1) << Device);
  if (!Found)
    return {};

  unsigned Slot = Windows.size();
  if (Slot == Capacity) {
    Slot = NextVictim++ % Capacity;
  } else {
    Windows.emplace_back();
    Owners.emplace_back();
  }
  Windows[Slot] = *Found;
  Owners[Slot] = std::move(Found);
  return Windows[Slot];
}

} // namespace amdgpusim
