//===- Diagnosis.h - Bad accesses to host memory ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_UNIFIED_DIAGNOSIS_H
#define OMPTARGET_ASAN_UNIFIED_DIAGNOSIS_H

#include "omptarget-asan/Queue.h"
#include "program/TargetRegion.h"
#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan {
class Device;
} // namespace omptarget_asan

namespace omptarget_asan::unified {

/// Gives \p R the kind, the object and the cause of \p F, which has left a host
/// object or met host ASan's poison. \p Traced is the argument that the address
/// comes from, or null. Returns false if the address is near no host object.
bool diagnoseHostAccess(Report &R, const abi::Finding &F, const Device &D,
                        const KernelArgument *Traced,
                        const TargetRegion &Region, const ProgramState &State);

} // namespace omptarget_asan::unified

#endif // OMPTARGET_ASAN_UNIFIED_DIAGNOSIS_H
