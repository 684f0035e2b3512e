//===- HostBounds.h - Bounds for pointers to host memory --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With XNACK, the check hook tests an address that our shadow does not know
// against host ASan's, which is exact but slow. So a launch passes bounds for
// host memory in the same three ways as for device memory: for its arguments,
// for the pointers in their structs, and as hints.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_UNIFIED_HOSTBOUNDS_H
#define OMPTARGET_ASAN_UNIFIED_HOSTBOUNDS_H

#include "memory/AllocationMap.h"
#include "omptarget-asan/Launch.h"
#include "program/TargetRegion.h"
#include "unified/CleanRanges.h"
#include "unified/HostHints.h"

namespace omptarget_asan::unified {

/// Most numbers are not: the host puts little but a fixed-address program's
/// globals below 4 GiB.
inline bool mayBePointer(uint64_t Value) {
  return Value >> 32 && Value < abi::HostShadow::Top;
}

class HostBounds {
public:
  explicit HostBounds(AllocationMap &Map);

  /// For abi::Extensions. 0 without host ASan.
  uint32_t shadowOffset() const { return Shadow ? Shadow->offset() : 0; }

  /// None unless \p Argument leads to host memory that may be used.
  std::optional<abi::ArgumentInfo> boundsOf(const KernelArgument &Argument);
  /// The same for any pointer: what a kernel may use without asking.
  std::optional<Range> safeAround(uint64_t Pointer);
  /// What the host has at \p Place, or 0 if it cannot read that.
  uint64_t pointerAt(uint64_t Place) const;

  void publishHints();
  /// The program is poisoning \p Bytes.
  void forget(Range Bytes);

private:
  std::optional<Range> findClean(uint64_t Pointer);

  const AllocationMap &Map;
  std::optional<abi::HostShadow> Shadow;
  std::optional<CleanRanges> Clean;
  HostHints Hints;
};

} // namespace omptarget_asan::unified

#endif // OMPTARGET_ASAN_UNIFIED_HOSTBOUNDS_H
