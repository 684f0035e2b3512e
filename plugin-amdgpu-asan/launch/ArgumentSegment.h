//===- ArgumentSegment.h - The bounds that a launch passes ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_ARGUMENTSEGMENT_H
#define OMPTARGET_ASAN_LAUNCH_ARGUMENTSEGMENT_H

#include "CheckedDevice.h"

namespace omptarget_asan {

/// Fills in what follows the 256 bytes of \p Implicit arguments, for the kernel
/// of \p I that is called \p Kernel.
void writeBounds(char *Implicit, const Image &I, llvm::StringRef Kernel,
                 llvm::ArrayRef<uint64_t> Values, const LaunchPlan &Plan);

/// Where that ends at the latest.
uint64_t roomForBounds(uint64_t NumArguments);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_ARGUMENTSEGMENT_H
