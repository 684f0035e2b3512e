//===- FatalSignals.cpp - Runs a function before a signal acts ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FatalSignals.h"
#include "llvm/ADT/STLExtras.h"
#include <cerrno>
#include <utility>

using namespace llvm;
using namespace omptarget_asan;

static constexpr int Signals[] = {SIGABRT, SIGALRM, SIGBUS,  SIGFPE,  SIGHUP,
                                  SIGILL,  SIGINT,  SIGPIPE, SIGQUIT, SIGSEGV,
                                  SIGSYS,  SIGTERM, SIGTRAP, SIGUSR1, SIGUSR2,
                                  SIGXCPU, SIGXFSZ};

static void (*Callback)();
static struct sigaction Replaced[NSIG];

static void handle(int Signal, siginfo_t *Info, void *Context) {
  int Error = errno;
  Callback();
  errno = Error;

  const struct sigaction &Next = Replaced[Signal];
  if (Next.sa_handler == SIG_DFL) {
    // It is delivered when we return, so a core dump shows where it struck.
    sigaction(Signal, &Next, nullptr);
    raise(Signal);
  } else if (Next.sa_flags & SA_SIGINFO) {
    Next.sa_sigaction(Signal, Info, Context);
  } else {
    Next.sa_handler(Signal);
  }
}

void omptarget_asan::catchFatalSignals(void (*Before)()) {
  if (std::exchange(Callback, Before))
    return;
  for (int Signal : Signals) {
    sigaction(Signal, nullptr, &Replaced[Signal]);
    // With the same mask and flags, the program's handler notices nothing.
    struct sigaction Ours = Replaced[Signal];
    Ours.sa_sigaction = handle;
    Ours.sa_flags |= SA_SIGINFO;
    if (Replaced[Signal].sa_handler != SIG_IGN)
      sigaction(Signal, &Ours, nullptr);
  }
}

bool omptarget_asan::catchesFatalSignals() {
  return all_of(Signals, [](int Signal) {
    struct sigaction Current;
    sigaction(Signal, nullptr, &Current);
    return Current.sa_sigaction == handle || Current.sa_handler == SIG_IGN;
  });
}

DeferredSignals::DeferredSignals() {
  sigset_t All;
  sigfillset(&All);
  // These cannot wait, and would end the process without any handler.
  for (int Signal : {SIGBUS, SIGFPE, SIGILL, SIGSEGV})
    sigdelset(&All, Signal);
  pthread_sigmask(SIG_BLOCK, &All, &Before);
}

DeferredSignals::~DeferredSignals() {
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}
