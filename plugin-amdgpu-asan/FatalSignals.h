//===- FatalSignals.h - Runs a function before a signal acts ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PLUGIN_FATALSIGNALS_H
#define OMPTARGET_ASAN_PLUGIN_FATALSIGNALS_H

#include <csignal>

namespace omptarget_asan {

/// Has \p Before called on each signal that ends a process by default. The
/// signal then does what it would have done, in the program's handler if it has
/// one. Only the first call has an effect.
void catchFatalSignals(void (*Before)());

/// False once the program has put a handler in the place of one of ours.
bool catchesFatalSignals();

/// While it exists, signals go to other threads or wait.
class DeferredSignals {
public:
  DeferredSignals();
  ~DeferredSignals();

private:
  sigset_t Before;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PLUGIN_FATALSIGNALS_H
