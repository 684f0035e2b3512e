// The simulator runs inside the program, but must not behave as part of it.
// Host ASan sees no leak and no access of a DMA engine's, and the host's
// floating-point mode does not reach kernels.
//
// RUN: %stock_openmp --offload-arch=gfx1100 -Xarch_host -fsanitize=address \
// RUN:   %s -o %t -lm
// RUN: %amdgpu-sim %t 2>&1 | FileCheck %s --implicit-check-not=Sanitizer
//
// CHECK: 0x1p+0

#include <fenv.h>
#include <omp.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  fesetround(FE_UPWARD);
  float Sum = 1, Tiny = 1e-30F;
#pragma omp target map(Sum, Tiny)
  Sum += Tiny;
  printf("%a\n", Sum);

  // libomptarget locks a buffer of this size instead of staging it.
  enum { Size = 4 << 20 };
  char *Buffer = calloc(Size, 1);
  __asan_poison_memory_region(Buffer + 64, 64);
#pragma omp target data map(Buffer[0 : Size])
  {
  }
  free(Buffer);
}
