//===- ArgumentBounds.h - Bounds for a kernel's pointers --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_ARGUMENTBOUNDS_H
#define OMPTARGET_ASAN_LAUNCH_ARGUMENTBOUNDS_H

#include "memory/AllocationMap.h"
#include "omptarget-asan/Launch.h"
#include "program/TargetRegion.h"

namespace omptarget_asan {

abi::ArgumentInfo boundsOf(const KernelArgument &Argument,
                           const AllocationMap &Map, bool AllowUnknown);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_ARGUMENTBOUNDS_H
