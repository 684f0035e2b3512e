//===- Diagnosis.h - Makes reports of bad reads -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DATA_DIAGNOSIS_H
#define OMPTARGET_ASAN_DATA_DIAGNOSIS_H

#include "data/DataChecker.h"
#include "omptarget-asan/Queue.h"
#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan::data {

/// Gives \p R its cause, if \p Found is a kernel's bad read. It has its object.
void addCause(Report &R, const abi::Finding &Found, DataChecker &Checker,
              const ProgramState &State);

/// All but the reader's stack.
Report diagnoseHostRead(const BadRead &Read, const ProgramState &State);

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DATA_DIAGNOSIS_H
