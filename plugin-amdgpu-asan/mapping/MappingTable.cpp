//===- MappingTable.cpp - The mappings of all devices ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MappingTable.h"

using namespace llvm;
using namespace omptarget_asan;

Mapping &MappingTable::insert(Mapping New) {
  assert(New.Host.size() == New.OnDevice.size() && "the copy has another size");
  auto It = Live.insert(Live.end(), std::move(New));
  [[maybe_unused]] bool IsNew =
      ByHost[It->Owner].emplace(It->Host.Begin, It).second;
  assert(IsNew && "mapped twice");
  ByDevice.emplace(It->OnDevice.Begin, It);
  return *It;
}

void MappingTable::remove(Mapping &M) {
  auto It = ByHost[M.Owner].extract(M.Host.Begin).mapped();
  auto [First, Last] = ByDevice.equal_range(M.OnDevice.Begin);
  ByDevice.erase(std::find_if(
      First, Last, [&](const auto &Entry) { return Entry.second == It; }));
  if (Removed.size() == RemovedToRemember)
    Removed.pop_back();
  // An array of structs may have millions.
  M.Attachments.clear();
  M.Members = {};
  Removed.splice(Removed.begin(), Live, It);
}

void MappingTable::forget(const Device &D) {
  for (Mapping &M : make_early_inc_range(Live))
    if (M.Owner == &D)
      remove(M);
  ByHost.erase(&D);
  Removed.remove_if([&](const Mapping &M) { return M.Owner == &D; });
}

/// The last entry of \p Index that begins at or before \p Address, or else its
/// first.
template <typename IndexT>
static auto entryNear(const IndexT &Index, uint64_t Address) {
  auto It = Index.upper_bound(Address);
  return It == Index.begin() ? It : std::prev(It);
}

Mapping *MappingTable::findByHost(const Device &D, uint64_t Address) {
  auto *Index = ByHost.find(&D);
  if (Index == ByHost.end() || Index->second.empty())
    return nullptr;
  Mapping &M = *entryNear(Index->second, Address)->second;
  // An association may be empty.
  return M.Host.contains(Address) || M.Host.Begin == Address ? &M : nullptr;
}

Mapping *MappingTable::findByDevice(uint64_t Address) {
  if (ByDevice.empty())
    return nullptr;
  Mapping &M = *entryNear(ByDevice, Address)->second;
  return M.OnDevice.contains(Address) ? &M : nullptr;
}

SmallVector<const Mapping *, 2>
MappingTable::overlapping(Range Host, const Device *D) const {
  SmallVector<const Mapping *, 2> Found;
  for (const auto &[Owner, Index] : ByHost) {
    if ((D && Owner != D) || !Host.size())
      continue;
    for (auto It = entryNear(Index, Host.Begin);
         It != Index.end() && It->first < Host.End; ++It)
      if (Host.Begin < It->second->Host.End)
        Found.push_back(&*It->second);
  }
  return Found;
}

const Mapping *MappingTable::findRemovedByHost(uint64_t Address,
                                               const Device *D) const {
  auto It = find_if(Removed, [&](const Mapping &M) {
    return M.Host.contains(Address) && (!D || M.Owner == D);
  });
  return It == Removed.end() ? nullptr : &*It;
}

const Mapping *MappingTable::findRemovedByDevice(uint64_t Address) const {
  auto It = find_if(
      Removed, [&](const Mapping &M) { return M.OnDevice.contains(Address); });
  return It == Removed.end() ? nullptr : &*It;
}
