// The simulator runs inside the program, but must not behave as part of it.
// Host ASan sees no leak and no access of a DMA engine's, and the host's
// floating-point mode does not reach kernels.
//
// RUN: %stock_openmp --offload-arch=gfx1100 -Xarch_host -fsanitize=address \
// RUN:   %s -o %t -lm
//
// Stock libomptarget leaks its plugin, unless a stale pointer happens to hide
// that. So leaks are told apart by their stacks, which name each module.
//
// RUN: env ASAN_OPTIONS=fast_unwind_on_malloc=0:symbolize=0:exitcode=0 \
// RUN:   %amdgpu-sim %t 2>&1 | FileCheck %s --implicit-check-not=libhsa \
// RUN:   --implicit-check-not='ERROR: AddressSanitizer'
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
