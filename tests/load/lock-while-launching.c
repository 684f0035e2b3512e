// libomptarget holds its table of pinned memory while it tells us of a lock,
// and a launch needs that table to copy the shadow. Neither waits for the other.
//
// LEVELS: -O2
// RUN: %build_device_only
// RUN: timeout 120 %run 2>&1 | count 0

#include "Test.h"

void *llvm_omp_target_lock_mem(void *, size_t, int);
void llvm_omp_target_unlock_mem(void *, int);

int main(void) {
  int Done = 0, Launches = 0, *Host = iota(4);
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
    {
      for (int I = 0; I < 1000; ++I) {
#pragma omp target map(Launches)
        ++Launches;
      }
      __atomic_store_n(&Done, 1, __ATOMIC_RELAXED);
    }
#pragma omp section
    while (!__atomic_load_n(&Done, __ATOMIC_RELAXED)) {
      llvm_omp_target_lock_mem(Host, 16, 0);
      llvm_omp_target_unlock_mem(Host, 0);
    }
  }
  EXPECT_EQ(Launches, 1000);
  free(Host);
  return 0;
}
