//===- SvmRanges.h - Host pages that GPUs reach in place --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Shared virtual memory, which HIP's registered and managed memory is made of.
// The kernel driver keeps attributes for ranges of the program's own pages, and
// the runtime has no allocation for them.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_MEMORY_SVMRANGES_H
#define SIMULATOR_MEMORY_SVMRANGES_H

#include "memory/PageTable.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <vector>

namespace amdgpusim {

struct SvmAccess {
  /// The devices that may move the pages to their own memory.
  DeviceSet Migrating = 0;
  DeviceSet InPlace = 0;

  /// Advice, which changes nothing here, with the driver's defaults. A flag is
  /// in neither set if pages differ, and a location is then Anywhere.
  static constexpr uint32_t Anywhere = UINT32_MAX;
  uint32_t PreferredLocation = Anywhere;
  uint32_t PrefetchLocation = Anywhere;
  uint32_t SetFlags = 3;
  uint32_t ClearFlags = ~SetFlags;
  uint32_t Granularity = 9;

  DeviceSet devices() const { return Migrating | InPlace; }
};

/// Thread-safe. Addresses are multiples of the page size.
class SvmRanges {
public:
  explicit SvmRanges(PageTable &Table) : Table(Table) {}

  void update(uint64_t Begin, uint64_t End,
              llvm::function_ref<void(SvmAccess &)> Change);

  void forget(uint64_t Begin, uint64_t End);
  /// Forgets the pages that the host no longer has.
  void forgetUnmapped();

  /// What all the registered pages in a range allow. As in Linux's driver,
  /// pages that were never registered do not count, unless there are no others.
  SvmAccess query(uint64_t Begin, uint64_t End) const;

private:
  /// A value holds up to the next key, and is empty for unregistered pages.
  using RangeMap = std::map<uint64_t, std::optional<SvmAccess>>;

  SvmAccess defaultAccess() const {
    return {Table.hasXnack() ? AllDevices : 0};
  }
  RangeMap::iterator splitAt(uint64_t Address);
  void erase(uint64_t Begin, uint64_t End);
  void publish();

  PageTable &Table;
  mutable std::mutex Mutex;
  RangeMap Ranges = {{0, std::nullopt}};
  std::vector<PageTable::Entry> Published;
};

} // namespace amdgpusim

#endif // SIMULATOR_MEMORY_SVMRANGES_H
