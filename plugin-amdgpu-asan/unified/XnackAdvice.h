//===- XnackAdvice.h - What XNACK has to do with a fault --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_UNIFIED_XNACKADVICE_H
#define OMPTARGET_ASAN_UNIFIED_XNACKADVICE_H

#include "Device.h"
#include "program/TargetRegion.h"
#include "report/Report.h"

namespace omptarget_asan::unified {

/// Adds to the cause of \p R, whose kernel has used host memory that it was not
/// given, why the program may have expected that to work.
void addXnackAdvice(Report &R, HostAccess Host, Xnack OfDevice);

} // namespace omptarget_asan::unified

#endif // OMPTARGET_ASAN_UNIFIED_XNACKADVICE_H
