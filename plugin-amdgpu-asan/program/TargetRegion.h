//===- TargetRegion.h - One launch of a kernel ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_TARGETREGION_H
#define OMPTARGET_ASAN_PROGRAM_TARGETREGION_H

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
  llvm::StringRef Name;
  /// For Mapped: an address inside the device copy.
  uint64_t Anchor = 0;
  uint64_t Value = 0;
};

struct TargetRegion {
  llvm::StringRef KernelName;
  SourceLocation Directive;
  /// The hardware thread that OpenMP calls thread 0 outside parallel regions.
  uint32_t MainThread = 0;
  llvm::SmallVector<KernelArgument, 0> Arguments;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PROGRAM_TARGETREGION_H
