//===- StrayPointers.h - Finds the missing map clause -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_STRAYPOINTERS_H
#define OMPTARGET_ASAN_REPORT_STRAYPOINTERS_H

#include "program/TargetRegion.h"
#include "report/Evidence.h"
#include "report/Report.h"

namespace omptarget_asan {

bool isNearNull(uint64_t Address);

/// Explains how a kernel came by \p Address, which is null or the host's: as an
/// argument that was not mapped, or inside an object that was. \p Source is the
/// argument that the compiler traced it to, if any.
void traceStrayPointer(Report &R, uint64_t Address,
                       const KernelArgument *Source, const TargetRegion *Region,
                       const Evidence &Known);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_STRAYPOINTERS_H
