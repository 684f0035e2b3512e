// LEVELS: -O2 -O3
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run mapped 2>&1 | FileCheck %s --check-prefix=MAPPED
// RUN: %fails %run allocated 2>&1 | FileCheck %s --check-prefix=ALLOCATED

#include "Test.h"

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int A[64] = {0}, B[64] = {0};
#pragma omp target data map(A, B)
  {
    long Jump =
        (int *)omp_get_mapped_ptr(B, 0) - (int *)omp_get_mapped_ptr(A, 0);
    long Index = bug("mapped") ? Jump : 1;
#pragma omp target
    A[Index] = 1;
    // MAPPED: device copy of 'A'
    // MAPPED: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE-2]]:
  }
  EXPECT_EQ(A[1], 1);

  int *First = omp_target_alloc(64, 0), *Second = omp_target_alloc(128, 0);
  long Index = bug("allocated") ? Second - First : 1;
#pragma omp target is_device_ptr(First)
  First[Index] = 1;
  // ALLOCATED: the 64-byte region from omp_target_alloc
  // ALLOCATED: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE-2]]:
}
