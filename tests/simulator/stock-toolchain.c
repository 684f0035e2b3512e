// Stock Clang and the unmodified libomptarget work, and the launcher finds the
// architecture by itself.
//
// REQUIRES: stand-in
// RUN: rm -rf %t && mkdir -p %t
// RUN: %stock_openmp --offload-arch=gfx90a:xnack- %s -o %t/gfx90a
// RUN: %amdgpu-sim -- %t/gfx90a | FileCheck %s -DLANES=64
//
// The device code can be in a shared library.
// RUN: %stock_openmp --offload-arch=gfx1100 -shared -fPIC %s -o %t/libmain.so
// RUN: %stock_clang -L%t -lmain -Wl,-rpath,%t -o %t/gfx1100
// RUN: %amdgpu-sim -- %t/gfx1100 | FileCheck %s -DLANES=32
//
// The simulator can be moved.
// RUN: mkdir -p "%t/new home/bin" "%t/new home/lib/omptarget-asan"
// RUN: cp %amdgpu-sim "%t/new home/bin"
// RUN: not "%t/new home/bin/amdgpu-sim" %t/gfx90a 2>&1 \
// RUN:   | FileCheck %s --check-prefix=INCOMPLETE
// RUN: cp -R %hsa_runtime_dir "%t/new home/lib/omptarget-asan"
// RUN: "%t/new home/bin/amdgpu-sim" %t/gfx90a | FileCheck %s -DLANES=64
//
// It says why it cannot run a program.
// RUN: %stock_openmp --offload-arch=gfx906,gfx90a:xnack+ %s -o %t/others
// RUN: %expect_status 125 %amdgpu-sim %t/others 2>&1 | grep "cannot simulate 'gfx"
//
// Offload is mandatory.
// RUN: not --crash %amdgpu-sim --arch gfx942 %t/gfx90a
//
// CHECK: sum 499500 with [[LANES]] lanes
// INCOMPLETE: libhsa-runtime64.so.1 is not in '{{.*}}new home

#include <stdio.h>

static int waveSize(void) {
#ifdef __AMDGCN__
  return __builtin_amdgcn_wavefrontsize();
#else
  return 1;
#endif
}

int main(void) {
  int Sum = 0, Lanes = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (int I = 0; I < 1000; ++I)
    Sum += I;
#pragma omp target map(from : Lanes)
  Lanes = waveSize();
  printf("sum %d with %d lanes\n", Sum, Lanes);
}
