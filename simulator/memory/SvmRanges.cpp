//===- SvmRanges.cpp - Host pages that GPUs reach in place ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "memory/SvmRanges.h"

#include "llvm/ADT/STLExtras.h"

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

void SvmRanges::erase(uint64_t Begin, uint64_t End) {
  auto Last = splitAt(End), First = splitAt(Begin);
  First->second.reset();
  Ranges.erase(std::next(First), Last);
  if (!Last->second)
    Ranges.erase(Last);
  if (First != Ranges.begin() && !std::prev(First)->second)
    Ranges.erase(First);
}

void SvmRanges::forget(uint64_t Begin, uint64_t End) {
  std::lock_guard Lock(Mutex);
  auto First = std::prev(Ranges.upper_bound(Begin));
  if (std::none_of(First, Ranges.lower_bound(End),
                   [](const auto &Range) { return Range.second; }))
    return;
  erase(Begin, End);
  publish();
}

void SvmRanges::forgetUnmapped() {
  std::lock_guard Lock(Mutex);
  if (all_of(Published, [](const PageTable::Entry &E) {
        return isMappedOnHost(E.Range->Address, E.Range->Size);
      }))
    return;
  uint64_t Gap = 0;
  for (HostRange Mapped : readableHostRanges()) {
    if (Gap < Mapped.Begin)
      erase(Gap, Mapped.Begin);
    Gap = Mapped.End;
  }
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
    Common->SetFlags &= Access->SetFlags;
    Common->ClearFlags &= Access->ClearFlags;
    Common->Granularity = std::min(Common->Granularity, Access->Granularity);
    for (auto Location :
         {&SvmAccess::PreferredLocation, &SvmAccess::PrefetchLocation})
      if ((*Common).*Location != (*Access).*Location)
        (*Common).*Location = SvmAccess::Anywhere;
  }
  return Common.value_or(defaultAccess());
}

} // namespace amdgpusim
