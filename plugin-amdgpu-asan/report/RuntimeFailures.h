//===- RuntimeFailures.h - When libomptarget gives up -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_RUNTIMEFAILURES_H
#define OMPTARGET_ASAN_REPORT_RUNTIMEFAILURES_H

#include "program/TargetRegion.h"
#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan {

/// A fatal error of libomptarget's or HSA's, which no check has foreseen.
struct RuntimeFailure {
  enum Type {
    /// A directive or a routine has failed.
    OnHost,
    MemoryFault,
    Trap,
    /// Any other end of a kernel.
    OnDevice,
  };

  Type Kind = OnHost;
  int Device = 0;
  /// For a memory fault. A GPU may give only its page.
  std::optional<uint64_t> Address = std::nullopt;
  /// What libomptarget has printed.
  std::string Message = "";
};

/// \p Running are the launches in flight on the device, oldest first. A report
/// of what failed on the host lacks its actor and its stack.
Report diagnoseRuntimeFailure(const RuntimeFailure &Failure,
                              llvm::ArrayRef<const TargetRegion *> Running,
                              const ProgramState &State);

/// For an item of \p Size bytes that the device has no room for.
Report diagnoseFailedMapping(uint64_t Size, const ProgramState &State);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_RUNTIMEFAILURES_H
