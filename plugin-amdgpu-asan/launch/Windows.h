//===- Windows.h - The safe indices of a launch -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_WINDOWS_H
#define OMPTARGET_ASAN_LAUNCH_WINDOWS_H

#include "omptarget-asan/Window.h"
#include "program/Image.h"
#include "program/TargetRegion.h"

namespace omptarget_asan {

/// The indices that keep all the terms of \p W safe, given a kernel's arguments
/// and then its fields. A window of 32 bits has them in its low bits.
abi::Window<uint64_t> solveWindow(const Image::Window &W,
                                  llvm::ArrayRef<BoundedPointer> Pointers);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_WINDOWS_H
