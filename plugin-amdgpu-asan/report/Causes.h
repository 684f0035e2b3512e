//===- Causes.h - Causes that need few facts --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_CAUSES_H
#define OMPTARGET_ASAN_REPORT_CAUSES_H

#include "omptarget-asan/Queue.h"
#include "report/Report.h"

namespace omptarget_asan::cause {

/// A setting allows less memory than the kernel uses.
struct LimitExceeded {
  enum { DynamicLDS, Heap, Stack } Which;
  void explain(Explanation &Out) const;
};

struct Trap {
  abi::TrapCause Reason;
  void explain(Explanation &Out) const;
};

struct UnusedHeap {
  void explain(Explanation &Out) const;
};

struct NotAFunction {
  bool IsHostAddress;
  void explain(Explanation &Out) const;
};

/// The routine that is to free the address did not allocate it.
struct NotAllocated {
  llvm::StringRef Allocator;
  void explain(Explanation &Out) const;
};

struct AllocatedOnOtherDevice {
  int Owner;
  void explain(Explanation &Out) const;
};

/// The host's free or delete is given OpenMP's memory.
struct FreedByHost {
  void explain(Explanation &Out) const;
};

/// One end of a copy is not the memory that it is given as.
struct WrongSide {
  bool IsOtherSides;
  void explain(Explanation &Out) const;
};

/// Host ASan forbids a byte, and knows of no object there.
struct HostPoison {
  uint64_t Address;
  void explain(Explanation &Out) const;
};

struct PartlyMapped {
  /// The part of the item that is mapped, and an item that covers both it and
  /// the mapping. Empty without type information.
  std::string Part, Whole;
  void explain(Explanation &Out) const;
};

struct NeverReleased {
  MemoryObject Object;
  void explain(Explanation &Out) const;
};

} // namespace omptarget_asan::cause

#endif // OMPTARGET_ASAN_REPORT_CAUSES_H
