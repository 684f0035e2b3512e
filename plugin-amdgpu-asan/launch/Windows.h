//===- Windows.h - The safe indices of a launch -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAUNCH_WINDOWS_H
#define OMPTARGET_ASAN_LAUNCH_WINDOWS_H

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

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAUNCH_WINDOWS_H
