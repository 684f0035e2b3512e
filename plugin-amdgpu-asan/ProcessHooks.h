//===- ProcessHooks.h - Forks, and ends other than exit() -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PLUGIN_PROCESSHOOKS_H
#define OMPTARGET_ASAN_PLUGIN_PROCESSHOOKS_H

namespace omptarget_asan {

class FaultCollector;

/// Keeps \p Faults usable in a forked child, and lets it finish before
/// quick_exit().
void hookProcess(FaultCollector &Faults);
/// Lets it finish before host ASan ends the process.
void hookHostSanitizer();

/// Such a process cannot use the devices, nor shut them down.
bool isForkedChild();

/// For _exit() and _Exit(). It is safe in a signal handler and after vfork().
[[noreturn]] void exitImmediately(int Status);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PLUGIN_PROCESSHOOKS_H
