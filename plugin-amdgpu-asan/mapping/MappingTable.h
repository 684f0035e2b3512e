//===- MappingTable.h - The mappings of all devices -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MAPPING_MAPPINGTABLE_H
#define OMPTARGET_ASAN_MAPPING_MAPPINGTABLE_H

#include "mapping/Mapping.h"
#include "llvm/ADT/MapVector.h"
#include <list>

namespace omptarget_asan {

/// Mirrors libomptarget's tables, and adds what they forget. A live mapping
/// keeps its address.
class MappingTable {
public:
  static constexpr size_t RemovedToRemember = 1024;

  Mapping &insert(Mapping New);
  /// Moves \p M among the removed mappings.
  void remove(Mapping &M);
  /// Drops all that is known of \p D.
  void forget(const Device &D);

  /// The live mapping on \p D that holds the host's \p Address, or null.
  Mapping *findByHost(const Device &D, uint64_t Address);
  const Mapping *findByHost(const Device &D, uint64_t Address) const {
    return const_cast<MappingTable *>(this)->findByHost(D, Address);
  }
  /// The live mapping whose device copy holds \p Address, or null.
  Mapping *findByDevice(uint64_t Address);
  const Mapping *findByDevice(uint64_t Address) const {
    return const_cast<MappingTable *>(this)->findByDevice(Address);
  }
  /// The live mappings that share a byte with \p Host, on \p D or else on all
  /// devices. Those of one device are in the order of their addresses.
  llvm::SmallVector<const Mapping *, 2>
  overlapping(Range Host, const Device *D = nullptr) const;

  /// The last removed mapping to have held \p Address, or null.
  const Mapping *findRemovedByHost(uint64_t Address,
                                   const Device *D = nullptr) const;
  const Mapping *findRemovedByDevice(uint64_t Address) const;

  /// The live mappings, oldest first.
  const std::list<Mapping> &all() const { return Live; }

private:
  using Handle = std::list<Mapping>::iterator;

  std::list<Mapping> Live;
  /// These two go by the beginning of the range. One device buffer may be
  /// associated with several host buffers.
  llvm::SmallMapVector<const Device *, std::map<uint64_t, Handle>, 8> ByHost;
  std::multimap<uint64_t, Handle> ByDevice;
  /// Newest first. A list frees what it erases. A host address that stayed in
  /// spare capacity would hide the leak of its buffer from LeakSanitizer.
  std::list<Mapping> Removed;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MAPPING_MAPPINGTABLE_H
