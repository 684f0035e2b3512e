//===- CopiedPointers.h - Pointers that the host has sent -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MAPPING_COPIEDPOINTERS_H
#define OMPTARGET_ASAN_MAPPING_COPIEDPOINTERS_H

#include "memory/AllocationMap.h"
#include "program/KernelField.h"
#include "program/TargetRegion.h"

namespace omptarget_asan {

namespace unified {
class HostBounds;
} // namespace unified

/// What device memory probably holds, as far as attachments and copies of small
/// structs show. See Field.h.
class CopiedPointers {
public:
  explicit CopiedPointers(const AllocationMap &Map) : Map(Map) {}

  /// The bytes at \p From are on their way to the device's addresses \p To.
  /// \p IsUsable tells whether kernels may use a pointer that is not ours.
  void noteCopy(uint64_t From, Range To,
                llvm::function_ref<bool(uint64_t)> IsUsable = nullptr);
  void forget(Range Place);

  /// A pointer and its bounds, or UnknownField, for each of \p Fields of a
  /// kernel that is about to run with \p Arguments. \p Host is null unless it
  /// may use the host's memory.
  llvm::SmallVector<BoundedPointer, 0>
  guessBounds(llvm::ArrayRef<KernelField> Fields,
              llvm::ArrayRef<KernelArgument> Arguments,
              unified::HostBounds *Host = nullptr);

private:
  const AllocationMap &Map;
  /// By the address of the place that holds each.
  std::map<uint64_t, uint64_t> Pointers;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MAPPING_COPIEDPOINTERS_H
