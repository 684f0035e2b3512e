// ARCHS: gfx1100
// LEVELS: -O0 -O2
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run builtin 2>&1 | FileCheck %s --check-prefix=BUILTIN
// RUN: %fails %run abort 2>&1 | FileCheck %s --check-prefix=ABORT
// RUN: %fails %run lock 2>&1 | FileCheck %s --check-prefix=LOCK

#include "Test.h"

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Traps = bug("builtin"), Aborts = bug("abort"), Locks = bug("lock");
#pragma omp target parallel num_threads(8)
  {
    if (Traps && omp_get_thread_num() == 5)
      __builtin_trap();
    // BUILTIN: ERROR: AddressSanitizer: trap on amdgpu device 0
    // BUILTIN-NEXT: TRAP by team 0 thread 5
    // BUILTIN: the kernel ran into __builtin_trap
    // BUILTIN: SUMMARY: AddressSanitizer: trap {{.*}}.cpp:[[#@LINE-4]]:
    if (Aborts)
      abort();
    // ABORT: the kernel called abort
    // ABORT: SUMMARY: AddressSanitizer: trap {{.*}}.cpp:[[#@LINE-2]]:
    if (Locks) {
      omp_lock_t Lock;
      omp_set_lock(&Lock);
      // LOCK: the OpenMP device runtime gave up
      // LOCK: SUMMARY: AddressSanitizer: trap {{.*}}.cpp:[[#@LINE-2]]:
    }
  }
}
