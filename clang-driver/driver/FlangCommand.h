//===- FlangCommand.h - Runs Flang's jobs -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_FLANGCOMMAND_H
#define OMPTARGET_ASAN_DRIVER_FLANGCOMMAND_H

namespace clang::driver {
class Compilation;
} // namespace clang::driver

namespace omptarget_asan {

/// Spares the user what comes of the flags that we have given Flang's jobs:
/// - each warns of an OpenMP version that has `target`, and no flag stops that;
/// - with debug information some fail on valid code. They run again without.
void superviseFlang(clang::driver::Compilation &C, bool HidesVersionWarning);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_FLANGCOMMAND_H
