//===- PointerOrigin.h - Finds the missing map clause -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_POINTERS_POINTERORIGIN_H
#define OMPTARGET_ASAN_REPORT_POINTERS_POINTERORIGIN_H

#include "program/TargetRegion.h"
#include "report/ProgramState.h"
#include "report/Report.h"

namespace omptarget_asan {

class Device;

/// Gives \p R its cause and its object: how a kernel on \p D came by an address
/// that is null or not the device's. \p Source is the argument that the
/// compiler traced it to, if any. \p IsForeign says that another library has
/// given it to the device.
void findPointerOrigin(Report &R, const Device &D, const KernelArgument *Source,
                       const TargetRegion *Region, bool IsForeign,
                       const ProgramState &State);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_POINTERS_POINTERORIGIN_H
