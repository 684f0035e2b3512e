// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run host 2>&1 | FileCheck %s --check-prefix=HOST
// RUN: %fails %run device 2>&1 | FileCheck %s --check-prefix=DEVICE
// RUN: %fails %run global 2>&1 | FileCheck %s --check-prefix=GLOBAL
// RUN: %build_device_only
// RUN: %run 2>&1 | count 0
// RUN: %fails %run host 2>&1 | FileCheck %s --check-prefix=HOST

#include "Test.h"
#include <omptarget-asan.h>

char Arena[64];
#pragma omp declare target to(Arena)

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Host = bug("host"), Device = bug("device"), Sum = 0;
  char *Pool = omp_target_alloc(4096, 0);
  __asan_poison_memory_region(Pool, 4096);
  __asan_unpoison_memory_region(Pool + 64, 13);
#pragma omp target is_device_ptr(Pool) map(Sum)
  {
    Pool[76 + Host] = 5;
    // HOST: is 77 bytes inside the 4096-byte region from omp_target_alloc
    // HOST: SUMMARY: AddressSanitizer: use-after-poison {{.*}}.c:[[#@LINE-2]]:
    __asan_unpoison_memory_region(Pool + 128, 16);
    Pool[136] = 6;
    __asan_poison_memory_region(Pool + 128, 8 + 8 * Device);
    Sum = Pool[76] + Pool[136];
    // DEVICE: SUMMARY: AddressSanitizer: use-after-poison {{.*}}.c:[[#@LINE-1]]:
  }
  EXPECT_EQ(Sum, 11);
  omp_target_free(Pool, 0);

  int At = 31 + bug("global");
#pragma omp target
  {
    __asan_poison_memory_region(Arena + 32, 32);
    Arena[At & 63] = 1;
    // GLOBAL: SUMMARY: AddressSanitizer: use-after-poison {{.*}}.c:[[#@LINE-1]]:
  }
}
