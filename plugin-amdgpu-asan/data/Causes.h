//===- Causes.h - The causes of bad reads, and their cures ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DATA_CAUSES_H
#define OMPTARGET_ASAN_DATA_CAUSES_H

#include "mapping/Mapping.h"
#include "report/Report.h"

namespace omptarget_asan::data {

/// A mapping, as far as a cure needs it.
struct MappedItem {
  /// What made it, and what has removed it, if anything has.
  MapItem Made;
  std::optional<MapItem> Removed;
  /// Such as "to". Empty if no clause made it.
  llvm::StringRef Type;
  /// The bad bytes as a clause would name them, such as "u[501:1]".
  std::string Part;
  /// Whether other parts of it are bad too.
  bool HasMore = false;
  /// A clause that would have mended it, had it copied.
  std::optional<SkippedCopy> Skipped;
};

struct PastDirective {
  MapItem Item;
  std::optional<PastEvent> Where;
};

/// One side has read its copy, and a later write has gone to another.
struct StaleCopy {
  bool IsReadOnHost = false;
  /// That of the copy which was read, or else the one in which it went stale.
  MappedItem Item;

  /// If the host wrote: the directives before and after, and maybe the line.
  std::optional<std::pair<MapItem, MapItem>> Span;
  StackTrace HostWrite;
  /// Otherwise the regions that may have, and their device.
  llvm::SmallVector<PastDirective, 0> Writers;
  int WriterDevice = 0;
  /// The copy that has brought the old value to the reader.
  std::optional<PastDirective> Carrier;
  /// The mapping in which it went stale, if that is not the one that was read.
  std::optional<MappedItem> Earlier;

  void explain(Explanation &Out) const;
};

/// A kernel has read a part of a mapping that nothing has written.
struct UnwrittenMapping {
  MappedItem Item;
  void explain(Explanation &Out) const;
};

/// The host has used what a copy brought from unwritten device memory.
struct CopiedBackUnwritten {
  /// None for memory that was not mapped.
  std::optional<MappedItem> Item;
  std::optional<PastDirective> Carrier;
  /// Whether the host has since copied it to where it was read.
  bool HasMoved;
  void explain(Explanation &Out) const;
};

/// A kernel has read unwritten memory that is no mapping.
struct UnwrittenObject {
  /// Set if the object has no address, and so is not the report's.
  std::optional<MemoryObject> Variable;
  void explain(Explanation &Out) const;
};

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DATA_CAUSES_H
