//===- Footprint.h - What an operation does to an object --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_RACES_FOOTPRINT_H
#define OMPTARGET_ASAN_RACES_FOOTPRINT_H

#include "mapping/Mapping.h"
#include "memory/Allocation.h"
#include "program/TargetRegion.h"
#include "races/Tables.h"
#include <memory>

namespace omptarget_asan::races {

/// Bytes that were accessed in the same ways.
struct Run {
  static constexpr uint8_t bitOf(AccessKind Kind) {
    return 1 << basicKind(Kind);
  }
  static constexpr uint8_t WritingKinds =
      1 << abi::races::Write | 1 << abi::races::AtomicWrite;

  Range Bytes;
  /// A bit for each AccessKind.
  uint8_t Kinds;
};

/// What a launch has run, and where.
struct KernelTrace {
  TargetRegion Region;
  /// Each with the device addresses that it has reached.
  std::vector<std::pair<Site, Range>> Sites;
};

/// A device copy goes by the host's addresses, since one run of the program may
/// map an object twice where another maps it once.
struct Footprint {
  enum Type {
    Kernel,
    /// A copy that depends on a reference count.
    MapCopy,
    /// An update, an `always` or a routine.
    Copy,
    /// The end of a mapping, or omp_target_free.
    Release,
    HostAccess,
    HostFree,
  };

  Type Source = HostAccess;
  /// The device that its directive is for.
  int Device = 0;
  bool IsOnHost = true;
  /// In order, and not empty.
  std::vector<Run> Runs;

  /// For a copy between the two sides of a mapping.
  std::optional<CopyDirection> Direction;
  /// Whether the kernel's own directive has made the mapping.
  bool OwnsMapping = false;
  /// The device's memory, and what leads there from the addresses of Runs.
  std::optional<Allocation> Storage;
  uint64_t ToDevice = 0;
  MapItem Item;
  Event Where;
  std::shared_ptr<const KernelTrace> Trace;

  /// The sites that may have made one of the accesses \p Kinds at \p Address.
  llvm::SmallVector<const Site *> sitesAt(uint64_t Address,
                                          uint8_t Kinds) const;
};

/// Bytes on which two footprints race unless they are ordered.
struct Overlap {
  Range Bytes;
  /// As Run::Kinds.
  uint8_t Earlier, Later;
};

std::optional<Overlap> findOverlap(const Footprint &Earlier,
                                   const Footprint &Later);

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_RACES_FOOTPRINT_H
