//===- HostFaults.h - Bugs that the host itself can see ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each function checks one operation, and returns a report if it is bad. That
// report lacks its device, its actor and its stack.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_HOSTFAULTS_H
#define OMPTARGET_ASAN_REPORT_HOSTFAULTS_H

#include "Device.h"
#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan {

struct Allocation;

/// One end of a copy.
struct TransferEnd {
  uint64_t Address;
  uint64_t Size;
  bool IsWrite;
  bool IsOnDevice;
};

/// \p AllowUnknown accepts device addresses that the map does not hold.
std::optional<Report> diagnoseTransfer(const TransferEnd &End,
                                       bool AllowUnknown,
                                       const ProgramState &State);

/// For an update or an unmapping that names more than is mapped, and that
/// libomptarget therefore ignores. \p Bytes is where it would lie on the
/// device.
Report diagnoseOversizedItem(Range Bytes, uint64_t Anchor, bool IsWrite,
                             const ProgramState &State);

/// For omp_target_free and its like.
std::optional<Report> diagnoseTargetFree(uint64_t Address, const Device &D,
                                         const ProgramState &State);
/// For the host's free and delete.
std::optional<Report> diagnoseHostFree(uint64_t Address,
                                       const ProgramState &State);

/// For memory that is left when the program ends.
std::optional<Report> diagnoseLeftover(const Allocation &A);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_HOSTFAULTS_H
