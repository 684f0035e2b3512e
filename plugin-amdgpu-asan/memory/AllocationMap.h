//===- AllocationMap.h - All memory that devices may use --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MEMORY_ALLOCATIONMAP_H
#define OMPTARGET_ASAN_MEMORY_ALLOCATIONMAP_H

#include "memory/Allocation.h"
#include "memory/ShadowTable.h"
#include <map>
#include <unordered_map>

namespace omptarget_asan {

/// The allocations of the process, and their shadow. All devices share one
/// address space, so one map serves them all.
class AllocationMap {
public:
  /// Foreign memory in its way must have been freed, and is forgotten.
  Allocation &insert(const Allocation &A);
  /// The way to change \p A, but for its block.
  void edit(Allocation &A, llvm::function_ref<void(Allocation &)> Change);
  void erase(const Allocation &A);

  /// Unlike our own allocations, these ranges may overlap anything.
  void addForeign(Range R);
  /// The same, for a range that its library has made as one allocation.
  void addAdopted(Range R);
  /// Returns false if no such range begins at \p Begin.
  bool removeForeign(uint64_t Begin);

  /// The allocation whose block holds \p Address, or null.
  Allocation *find(uint64_t Address);
  const Allocation *find(uint64_t Address) const {
    return const_cast<AllocationMap *>(this)->find(Address);
  }
  /// The unknown addresses around \p Address, which is one of them.
  Range gapAround(uint64_t Address) const;

  /// Whether \p Address is the device's pointer to an array of which only a
  /// later section is mapped. It then lies outside that section's copy.
  bool isSectionBase(uint64_t Address) const {
    return SectionBases.count(Address);
  }

  /// The allocation that device code probably reaches through \p Pointer.
  const Allocation *reachedBy(uint64_t Pointer) const {
    auto It = SectionBases.find(Pointer);
    return find(It == SectionBases.end() ? Pointer : It->second);
  }

  /// In the order of their addresses.
  auto all() { return llvm::make_second_range(Blocks); }
  auto all() const { return llvm::make_second_range(Blocks); }

  ShadowTable &shadow() { return Shadow; }

private:
  llvm::SmallVector<Allocation *> overlapping(Range R);
  Allocation &add(const Allocation &A);
  void addBase(const Allocation &A);
  void forgetBase(const Allocation &A);
  void coverGaps(Range R);
  void joinOpaque(uint64_t Boundary);

  /// By the beginning of the block.
  std::map<uint64_t, Allocation> Blocks;
  std::vector<Range> ForeignRanges;
  /// Each with the beginning of its section's block.
  std::unordered_multimap<uint64_t, uint64_t> SectionBases;
  ShadowTable Shadow;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MEMORY_ALLOCATIONMAP_H
