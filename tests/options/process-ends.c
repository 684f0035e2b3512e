// However the process ends, a report that is waiting for its kernel is printed.
// ARCHS: gfx90a
// LEVELS: -O1
// RUN: %build
// RUN: %fails %run abort 2>&1 | FileCheck %s
// RUN: %fails %run SIGINT 2>&1 | FileCheck %s
// RUN: %fails %run host-bug 2>&1 | FileCheck %s --check-prefixes=HOST,CHECK
// RUN: %fails %run holds-stdout 2>&1 | FileCheck %s
// RUN: env LIBOMPTARGET_ASAN=abort_on_error=1 not --crash %run SIGINT 2>&1 | FileCheck %s
// HOST: ERROR: AddressSanitizer: heap-use-after-free on address

// DEFINE: %{go_on} = env LIBOMPTARGET_ASAN=halt_on_error=0:exitcode=9
// RUN: %{go_on} not --crash %run SIGTERM 2>&1 | FileCheck %s
// RUN: %{go_on} %expect_status 9 %run _exit 2>&1 | FileCheck %s
// RUN: %{go_on} %expect_status 9 %run _Exit 2>&1 | FileCheck %s
// RUN: %{go_on} %expect_status 9 %run quick_exit 2>&1 | FileCheck %s
// RUN: %{go_on} not --crash %run handler 2>&1 | FileCheck %s --check-prefixes=CHECK,HANDLER
// RUN: %{go_on} not --crash %run late-handler 2>&1 | FileCheck %s --check-prefixes=CHECK,HANDLER

// Without a report, nothing changes.
// RUN: echo function:main > %t.supp
// DEFINE: %{quiet} = env LIBOMPTARGET_ASAN=suppressions=%t.supp
// RUN: %{quiet} %expect_status 5 %run _exit 2>&1 | count 0
// RUN: %{quiet} not --crash %run handler 2>&1 | FileCheck %s --check-prefix=HANDLER --implicit-check-not=AddressSanitizer

// RUN: %build_device_only
// RUN: %{go_on} %expect_status 9 %run _exit 2>&1 | FileCheck %s
// RUN: %{go_on} not --crash %run SIGSEGV 2>&1 | FileCheck %s

#include "Test.h"
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static void handle(int Signal, siginfo_t *Info, void *Context) {
  fprintf(stderr, "handled, sent by %s\n",
          Info->si_pid == getpid() ? "us" : "?");
  raise(Signal);
}

static void installHandler(void) {
  struct sigaction Action = {.sa_sigaction = handle,
                             .sa_flags = SA_SIGINFO | SA_RESETHAND};
  sigaction(SIGTERM, &Action, NULL);
}

static void *end(void *HasFaulted) {
  while (!*(volatile int *)HasFaulted)
    usleep(100);
  if (bug("late-handler")) {
    installHandler();
    usleep(700000);
  }
  if (bug("holds-stdout"))
    flockfile(stdout);
  if (bug("abort") || bug("holds-stdout"))
    abort();
  if (bug("_exit"))
    _exit(5);
  if (bug("_Exit"))
    _Exit(0);
  if (bug("quick_exit"))
    quick_exit(0);
  if (bug("host-bug")) {
    volatile int *Freed = iota(1);
    free((void *)Freed);
    *Freed = 1;
  }
  kill(getpid(), bug("SIGINT") ? SIGINT : bug("SIGSEGV") ? SIGSEGV : SIGTERM);
  return NULL;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  // A shell has it ignored in the background.
  signal(SIGINT, SIG_DFL);
  if (bug("handler"))
    installHandler();
  volatile int *HasFaulted =
      omp_alloc(sizeof(int), llvm_omp_target_host_mem_alloc);
  *HasFaulted = 0;
  pthread_t Thread;
  pthread_create(&Thread, NULL, end, (void *)HasFaulted);

  volatile int Data[4] = {0}, Index = 4;
#pragma omp target map(Data) is_device_ptr(HasFaulted)
  {
    Data[Index] = 1;
    // CHECK: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE-1]]:
    // HANDLER: handled, sent by us
    *HasFaulted = 1;
    while (!Data[0]) {
    }
  }
}
