//===- Reason.h - Why some bytes must not be read ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DATA_REASON_H
#define OMPTARGET_ASAN_DATA_REASON_H

#include "mapping/Mapping.h"
#include "memory/Allocation.h"
#include <memory>

namespace omptarget_asan::data {

/// A mapping, for as long as any bytes are bad because of it.
struct MappingRecord {
  /// As it was made; once it is removed, as it was then.
  Mapping State;
  /// The number of its device, which may be gone.
  int Device;
  /// Set when it is removed, since the type of its contents is found from this.
  std::optional<Allocation> Storage;
};

/// A directive that has run, or a call of an OpenMP routine.
struct Directive {
  MapItem Item;
  Event Where;
};

struct Reason {
  enum Type { HostWrote, DeviceWrote, NobodyWrote };

  Reason(Type Kind, std::shared_ptr<const MappingRecord> Origin)
      : Kind(Kind), Origin(std::move(Origin)) {}

  Type Kind;
  /// The mapping in which it came about. Null if there was none.
  std::shared_ptr<const MappingRecord> Origin;

  /// For HostWrote: the directives before and after the write.
  MapItem After, Before;
  /// The first write in the same page, if checked code made it.
  Event FirstWrite;
  uint64_t FirstWritten = 0;
  /// For DeviceWrote: the regions that may have, oldest first.
  llvm::SmallVector<Directive, 0> Writers;
  /// That of the last directive which began before the write.
  uint64_t Serial = 0;

  /// The last copy that has carried the bad bytes along.
  std::optional<Directive> Carrier;
  /// The host's load that took them into a variable which is only a temporary.
  Event Load;
  uint64_t LoadedFrom = 0;

  bool isStale() const { return Kind != NobodyWrote; }
};

using ReasonRef = std::shared_ptr<const Reason>;

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DATA_REASON_H
