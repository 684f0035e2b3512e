// Under the requirement, host pointers pass through, and are no error.
// LEVELS: -O0 -O2

// RUN: %build -DREQUIRES %hsa
// RUN: %run 2>&1 | count 0
// RUN: %fails %run overflow 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// RUN: %fails %run null 2>&1 | FileCheck %s --check-prefix=NULL

// RUN: %build %hsa
// RUN: %fails %run 2>&1 | FileCheck %s --check-prefix=UNMAPPED

#include "Test.h"
#include <hsa/hsa_ext_amd.h>

#ifdef REQUIRES
#pragma omp requires unified_shared_memory
#endif

/// Without XNACK a GPU reaches only the host memory that it was given. This is
/// such memory, and the sanitizer has not seen it.
static int *shareWithDevice(int *Host, size_t Size) {
  void *Shared = NULL;
  EXPECT_EQ(hsa_amd_memory_lock(Host, Size, NULL, 0, &Shared), 0);
  return (int *)Shared;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Host = iota(8), Index = 1 + bug("overflow");
  // In memory, since the pointers among a kernel's arguments are looked up.
  int *Table[] = {bug("null") ? NULL : shareWithDevice(Host, 8 * sizeof(int))};
  int **Pointers = (int **)omp_target_alloc(sizeof(Table), 0);
  omp_target_memcpy((void *)Pointers, (void *)Table, sizeof(Table), 0, 0, 0,
                    omp_get_initial_device());
  int *Own = (int *)omp_target_alloc(2 * sizeof(int), 0);
#pragma omp target is_device_ptr(Pointers, Own) firstprivate(Index)
  {
    // UNMAPPED: SUMMARY: AddressSanitizer: unmapped-access {{.*}}.c:[[#@LINE+2]]:
    // NULL: SUMMARY: AddressSanitizer: null-dereference {{.*}}.c:[[#@LINE+1]]:
    Pointers[0][3] = 42;
    // OVERFLOW: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE+1]]:
    Own[Index] = 1;
  }
  EXPECT_EQ(Host[3], 42);
  hsa_amd_memory_unlock(Host);
  free(Host);
}
