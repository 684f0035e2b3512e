//===- Diagnosis.h - The facts of a data race -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_RACES_DIAGNOSIS_H
#define OMPTARGET_ASAN_RACES_DIAGNOSIS_H

#include "omptarget-asan/Queue.h"
#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan {
struct TargetRegion;
} // namespace omptarget_asan

namespace omptarget_asan::races {

struct RegionRace;

/// Adds the other access to the report of a race in a kernel. \p Region is its
/// launch, or null if that is forgotten.
void addCause(Report &R, const abi::Record &Fault, const TargetRegion *Region,
              const ProgramState &Known);

Report diagnoseRegionRace(const RegionRace &Race, const ProgramState &Known);

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_RACES_DIAGNOSIS_H
