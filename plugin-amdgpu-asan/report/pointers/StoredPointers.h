//===- StoredPointers.h - Pointers inside device memory ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_POINTERS_STOREDPOINTERS_H
#define OMPTARGET_ASAN_REPORT_POINTERS_STOREDPOINTERS_H

#include "program/TargetRegion.h"
#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan {

class Device;

/// A pointer in a device copy or another allocation.
struct StoredPointer {
  enum Transfer {
    /// Whatever it holds may be the host's value, or a kernel's.
    Unknown,
    /// The device holds what the host does.
    Copied,
    /// It lies between mapped members, but is not one of them.
    LeftOut,
    /// The clause copies nothing to the device.
    NotCopied,
  };

  /// Such as "ch[1].extra". Empty without type information.
  std::string Expression;
  /// The lambda that has captured it, if any.
  std::string Lambda;
  /// If the pointer is hidden in what Expression names: the type of that.
  std::string Container;
  bool IsReference = false;
  /// A pointer or an allocatable of Fortran.
  bool IsDescriptor = false;
  bool IsVTablePointer = false;

  Transfer Source = Unknown;
  /// None where that copy cannot be read.
  std::optional<uint64_t> Value, HostValue;
  /// How many other elements of its array hold the same.
  size_t NumAlike = 0;

  MemoryObject Holder;
  uint64_t Offset = 0;
};

/// The pointers on \p D that hold the greatest of \p Values, from which the
/// access of \p R may have been computed. Where the device cannot be read, its
/// memory is taken to hold what the host's copy does.
std::vector<StoredPointer> findStoredPointers(abi::Range Values,
                                              const Report &R, const Device &D,
                                              const TargetRegion *Region,
                                              const ProgramState &State);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_POINTERS_STOREDPOINTERS_H
