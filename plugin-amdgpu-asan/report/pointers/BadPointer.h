//===- BadPointer.h - A null, host or wild pointer --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_POINTERS_BADPOINTER_H
#define OMPTARGET_ASAN_REPORT_POINTERS_BADPOINTER_H

#include "report/HostMemory.h"
#include "report/OtherMapping.h"
#include "report/pointers/StoredPointers.h"

namespace omptarget_asan::cause {

/// A kernel uses an address that is not the device's.
struct BadPointer {
  enum Target {
    Null,
    HostData,
    FreedHostData,
    HostVTable,
    /// Another library has given it to the device.
    Foreign,
    /// The host has no memory there either.
    Nowhere,
    Unknown,
  };

  Target PointsTo = Unknown;
  /// For HostVTable, if it is known: "vtable for Clamp".
  std::string Symbol;
  std::optional<OtherMapping> Mapped;

  /// What the address may come from: either arguments or stored pointers.
  llvm::SmallVector<KernelArgument, 1> Arguments;
  std::vector<StoredPointer> Stored;
  /// Whether the compiler has traced it to its one argument.
  bool IsTraced = false;
  SourceLocation Region;

  void explain(Explanation &Out) const;
};

} // namespace omptarget_asan::cause

#endif // OMPTARGET_ASAN_REPORT_POINTERS_BADPOINTER_H
