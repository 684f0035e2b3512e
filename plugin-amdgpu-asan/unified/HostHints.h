//===- HostHints.h - Hints for pointers to host memory ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pointer that a kernel loads from an array or a global is mostly one that
// malloc has returned, so large blocks become hints (see Shadow.h). For other
// pointers, the check hook searches a list of the very largest.
//
// Each hint has one word for its candidate. malloc and free change that word,
// without a lock, and a launch reads them all. So the cost of neither depends
// on how many blocks there are. The accesses are relaxed: the program orders
// its allocations before the launches that use them.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_UNIFIED_HOSTHINTS_H
#define OMPTARGET_ASAN_UNIFIED_HOSTHINTS_H

#include "memory/ShadowTable.h"
#include "omptarget-asan/HostShadow.h"

namespace omptarget_asan::unified {

/// From now on, the heap's large blocks are candidates. Needs host ASan.
void watchHostHeap();

/// Makes the host's variable at \p Address a candidate.
void offerHostVariable(uint64_t Address);

/// The candidates that are among the shadow's hints.
class HostHints {
public:
  explicit HostHints(ShadowTable &Table) : Table(Table) {}

  /// Brings the table up to date. \p FindSafe gives a pointer's bounds.
  void publish(abi::HostShadow Shadow,
               llvm::function_ref<std::optional<Range>(uint64_t)> FindSafe);

  /// Withdraws those that overlap \p Bytes.
  void forget(Range Bytes);

private:
  struct Hint {
    uint64_t Pointer = 0;
    /// Empty if it has none, or has lost them.
    Range Safe = {};
  };

  void withdraw(Hint &H);
  void listLargest();

  ShadowTable &Table;
  /// One for each of the table's, once any is published.
  std::vector<Hint> Published;
};

} // namespace omptarget_asan::unified

#endif // OMPTARGET_ASAN_UNIFIED_HOSTHINTS_H
