//===- MappingConflicts.h - Items that libomptarget refuses -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_MAPPINGCONFLICTS_H
#define OMPTARGET_ASAN_REPORT_MAPPINGCONFLICTS_H

#include "mapping/Mapping.h"
#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan {

/// For an item that libomptarget refuses, since \p Host extends or straddles a
/// mapping on \p D, or is to be `present` and is not.
Report diagnoseMappingConflict(const MapItem &Item, Range Host, const Device &D,
                               const ProgramState &State);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_MAPPINGCONFLICTS_H
