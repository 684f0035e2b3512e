//===- DeviceFaults.h - From a kernel's record to a report ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_DEVICEFAULTS_H
#define OMPTARGET_ASAN_REPORT_DEVICEFAULTS_H

#include "omptarget-asan/Queue.h"
#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan {

class Device;
struct TargetRegion;

/// \p Region is the launch that made \p Fault, or null if it is forgotten.
Report diagnose(const abi::Record &Fault, Device &D, const TargetRegion *Region,
                const ProgramState &State);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_DEVICEFAULTS_H
