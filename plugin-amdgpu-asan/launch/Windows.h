//===- Windows.h - The safe indices of a launch -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_WINDOWS_H
#define OMPTARGET_ASAN_LAUNCH_WINDOWS_H

#include "CheckedDevice.h"
#include "omptarget-asan/Launch.h"
#include "omptarget-asan/Window.h"
#include "program/Image.h"

namespace omptarget_asan {

/// The indices that keep all the terms of \p W Safe, given the \p Values and
/// the \p Bounds of a kernel's arguments. A narrow window has them in its low
/// bits.
abi::Window<uint64_t> solveWindow(const Image::Window &W,
                                  llvm::ArrayRef<uint64_t> Values,
                                  llvm::ArrayRef<abi::ArgumentInfo> Bounds);

/// Fills in what follows the 256 bytes of \p Implicit arguments, for the kernel
/// of \p I that is called \p Kernel.
void writeBounds(char *Implicit, const Image &I, llvm::StringRef Kernel,
                 llvm::ArrayRef<uint64_t> Values, const LaunchPlan &Plan);

/// Where that ends at the latest.
uint64_t roomForBounds(uint64_t NumArguments);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_WINDOWS_H
