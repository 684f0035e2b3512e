// RUN: %stock_openmp --offload-arch=gfx1100 %s -o %t
// RUN: %amdgpu-sim %t | FileCheck %s --check-prefix=NONE
// RUN: %amdgpu-sim --pcie-atomics %t | FileCheck %s --check-prefix=SOME
//
// NONE: add 8, swap 8, or 8
// SOME: add 9, swap 1, or 8

#include <stdio.h>

void *llvm_omp_target_alloc_host(size_t Size, int Device);

int main(void) {
  int *Words = llvm_omp_target_alloc_host(3 * sizeof(int), 0), Old = 0;
  Words[0] = Words[1] = Words[2] = 8;
#pragma omp target is_device_ptr(Words) map(Old)
  {
    __atomic_fetch_add(&Words[0], 1, __ATOMIC_RELAXED);
    Old = __atomic_exchange_n(&Words[1], 1, __ATOMIC_RELAXED);
    __atomic_fetch_or(&Words[2], 1, __ATOMIC_RELAXED);
  }
  printf("add %d, swap %d, or %d\n", Words[0], Words[1], Words[2]);
}
