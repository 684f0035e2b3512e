//===- TargetRegion.h - One launch of a kernel ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_TARGETREGION_H
#define OMPTARGET_ASAN_PROGRAM_TARGETREGION_H

#include "omptarget-asan/Memory.h"
#include "program/Event.h"

namespace omptarget_asan {

struct KernelArgument {
  enum Origin {
    /// Passed by value: a scalar, or a pointer that is already the device's.
    Literal,
    /// Leads to a device copy, though it may itself lie outside it.
    Mapped,
    /// A host pointer for which libomptarget found no device copy.
    Unmapped,
  };

  Origin Kind = Literal;
  /// As in ListItem, where the program shares the host's memory.
  unsigned Line = 0;
  llvm::StringRef Name;
  /// For Mapped: an address inside the device copy. For an item in shared host
  /// memory: its first byte.
  uint64_t Anchor = 0;
  uint64_t Value = 0;
};

/// A pointer that a kernel starts with, and bytes that it may use unchecked.
struct BoundedPointer {
  uint64_t Value;
  abi::Range Safe;
};

/// Whether a kernel may use the host's memory as it is.
enum class HostAccess {
  Refused,
  /// The program requires it, but the GPU cannot give it.
  LacksXnack,
  Allowed,
};

struct TargetRegion {
  llvm::StringRef KernelName;
  SourceLocation Directive;
  /// The hardware thread that OpenMP calls thread 0 outside parallel regions.
  uint32_t MainThread = 0;
  llvm::SmallVector<KernelArgument, 0> Arguments;
  HostAccess Host = HostAccess::Refused;
  /// Recorded only if the program shares the host's memory, where no mapping
  /// tells the scope of its variables.
  Event Launched;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PROGRAM_TARGETREGION_H
