//===- ProcessHooks.cpp - Forks, and ends other than exit() ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ProcessHooks.h"
#include "faults/FaultCollector.h"
#include "print/Console.h"
#include <pthread.h>
#include <unistd.h>

using namespace omptarget_asan;

extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*)());

static FaultCollector *Collector;
/// The process that Collector belongs to, or 0.
static std::atomic<pid_t> Owner;
static bool IsChild;

static void beforeImmediateExit() {
  if (Owner == getpid())
    Collector->beforeImmediateExit();
}

static void enterChild() {
  IsChild = true;
  Owner = getpid();
  Console::get().abandon();
  Collector->afterFork(/*IsChild=*/true);
}

void omptarget_asan::hookProcess(FaultCollector &Faults) {
  Collector = &Faults;
  Owner = getpid();
  // Their first use must not straddle a fork. And intern()'s lock is taken
  // after ours, for which its fork handler must be the older one.
  Console::get();
  intern("");
  pthread_atfork([] { Collector->beforeFork(); },
                 [] { Collector->afterFork(/*IsChild=*/false); }, enterChild);
  // It runs after the program's own handlers, which are younger.
  std::at_quick_exit(beforeImmediateExit);
}

void omptarget_asan::hookHostSanitizer() {
  if (__sanitizer_set_death_callback)
    __sanitizer_set_death_callback([] { Collector->awaitReports(); });
}

bool omptarget_asan::isForkedChild() { return IsChild; }

void omptarget_asan::exitImmediately(int Status) {
  beforeImmediateExit();
  Reporter::exitAtOnce(Status);
}
