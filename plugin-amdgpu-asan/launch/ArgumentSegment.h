//===- ArgumentSegment.h - The bounds that a launch passes ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_ARGUMENTSEGMENT_H
#define OMPTARGET_ASAN_LAUNCH_ARGUMENTSEGMENT_H

#include "launch/LaunchPlan.h"
#include "program/Image.h"

namespace omptarget_asan {

/// Writes \p Plan among and behind the \p Implicit arguments of the kernel of
/// \p I that is called \p Kernel.
void writePlan(char *Implicit, const Image &I, llvm::StringRef Kernel,
               llvm::ArrayRef<uint64_t> Values, const LaunchPlan &Plan);

/// Where that ends at the latest.
uint64_t roomForPlan(uint64_t NumArguments);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_ARGUMENTSEGMENT_H
