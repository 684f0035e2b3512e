//===- SvmRanges.cpp - Host pages that GPUs reach in place ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "memory/SvmRanges.h"

#include "llvm/ADT/iterator_range.h"

using namespace llvm;

namespace amdgpusim {

SvmRanges::RangeMap::iterator SvmRanges::splitAt(uint64_t Address) {
  return Ranges.emplace(Address, std::prev(Ranges.upper_bound(Address))->second)
      .first;
}

void SvmRanges::update(uint64_t Begin, uint64_t End,
                       function_ref<void(SvmAccess &)> Change) {
  std::lock_guard Lock(Mutex);
  for (auto &[Address, Access] : make_range(splitAt(Begin), splitAt(End)))
    Change(Access ? *Access : Access.emplace(defaultAccess()));
  publish();
}

/// Neighbours with the same devices become one mapping, which an access may
/// not leave.
void SvmRanges::publish() {
  std::vector<PageTable::Entry> Entries;
  uint64_t Begin = 0;
  DeviceSet Devices = 0;
  for (const auto &[Address, Access] : Ranges) {
    DeviceSet Next = Access ? Access->devices() : 0;
    if (Next == Devices)
      continue;
    if (Devices) {
      auto Range = std::make_shared<Mapping>();
      Range->Address = Begin;
      Range->Size = Address - Begin;
      Range->Data = reinterpret_cast<char *>(Begin);
      Range->IsSystem = true;
      Entries.push_back({std::move(Range), Devices});
    }
    Begin = Address;
    Devices = Next;
  }
  Table.replace(Published, Entries);
  Published = std::move(Entries);
}

SvmAccess SvmRanges::query(uint64_t Begin, uint64_t End) const {
  std::lock_guard Lock(Mutex);
  std::optional<SvmAccess> Common;
  for (const auto &[Address, Access] : make_range(
           std::prev(Ranges.upper_bound(Begin)), Ranges.lower_bound(End))) {
    if (!Access)
      continue;
    if (!Common)
      Common = Access;
    Common->Migrating &= Access->Migrating;
    Common->InPlace &= Access->InPlace;
  }
  return Common.value_or(defaultAccess());
}

} // namespace amdgpusim
