// The simulator runs inside the program, but must not behave as part of it.
// Host ASan sees no access of a DMA engine's, and the host's floating-point mode
// does not reach kernels.
//
// RUN: %stock_openmp --offload-arch=gfx1100 -Xarch_host -fsanitize=address \
// RUN:   %s -o %t -lm
//
// While the library is loaded, it leaks nothing. Stock libomptarget leaks its
// plugin, unless a stale pointer happens to hide that. So leaks are told apart by
// their stacks, which name each module.
//
// RUN: %stock_openmp --offload-arch=gfx1100 -Xarch_host -fsanitize=address \
// RUN:   %s -o %t.linked -lm %hsa
// DEFINE: %{leaks} = env ASAN_OPTIONS=fast_unwind_on_malloc=0:symbolize=0:exitcode=0
// RUN: %{leaks} %amdgpu-sim %t.linked 2>&1 | FileCheck %s --implicit-check-not=libhsa \
// RUN:   --implicit-check-not='ERROR: AddressSanitizer'
//
// As with ROCr, LLVM's dlclose at exit orphans what its globals hold.
// RUN: not %amdgpu-sim env LD_DEBUG=files ASAN_OPTIONS=symbolize=0 %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNLOADED
//
// UNLOADED: libhsa-runtime64.so {{.*}} destroying link map
// UNLOADED: LeakSanitizer: detected memory leaks
// CHECK: 0x1p+0

#include <fenv.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// Clang 22 declares this for the device too, and differently from ASan's header.
#ifndef __AMDGCN__
#include <sanitizer/asan_interface.h>
#endif

int main(void) {
  fesetround(FE_UPWARD);
  float Sum = 1, Tiny = 1e-30F;
#pragma omp target map(Sum, Tiny)
  Sum += Tiny;
  printf("%a\n", Sum);

  // libomptarget locks a buffer of this size instead of staging it.
  enum { Size = 4 << 20 };
  char *Buffer = calloc(Size, 1);
#ifndef __AMDGCN__
  __asan_poison_memory_region(Buffer + 64, 64);
#endif
#pragma omp target data map(Buffer[0 : Size])
  {
  }
  free(Buffer);
}
