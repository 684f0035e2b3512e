// With -fopenmp-target-debug the device runtime prints, though the program does
// not.
//
// RUN: %build_plain -fopenmp-target-debug=4
// RUN: env LIBOMPTARGET_DEVICE_RTL_DEBUG=4 %run 2>&1 | FileCheck %s
// LEVELS: -O2

#include <stddef.h>

void *__kmpc_alloc_shared(size_t Size);
#pragma omp declare target(__kmpc_alloc_shared)
#ifndef __AMDGPU__
void *__kmpc_alloc_shared(size_t Size) { return NULL; }
#endif

int main(int Count, char **Arguments) {
  void *Block;
  // CHECK: Shared memory stack full
#pragma omp target map(from : Block)
  Block = __kmpc_alloc_shared(Count << 12);
  return !Block;
}
