// Failures reach the user through libomptarget's own handlers.
//
// RUN: %stock_openmp --offload-arch=gfx90a %s -o %t
// RUN: not --crash %amdgpu-sim %t f 2>&1 | FileCheck %s --check-prefix=FAULT
// RUN: not --crash %amdgpu-sim --verbose %t f 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=VERBOSE,FAULT
// RUN: not --crash %amdgpu-sim %t t 2>&1 | FileCheck %s --check-prefix=TRAP
// RUN: not --crash %amdgpu-sim %t u 2>&1 | FileCheck %s --check-prefix=UNKNOWN
//
// VERBOSE: amdgpu-sim: note: 'global_store_dword {{.*}}' at 0x{{.*}} faults on
// VERBOSE-SAME: (kernel __omp_offloading_{{.*}}, workgroup 0, wave {{[0-3]}})
// FAULT-NOT: amdgpu-sim
// FAULT: {{[Mm]}}emory access fault by GPU 1 {{.*}} Page not present
// TRAP: {{HSA_STATUS_ERROR_EXCEPTION|interrupted by hardware trap}}
// UNKNOWN: amdgpu-sim: error: cannot execute 'v_mfma_f32_4x4x1f32 a[0:3], v0,
// UNKNOWN-SAME: the simulator lacks it
//
// LLVM 19's heap check compares against the wrong address, so it depends on
// the layout. Either order can be had.
// RUN: %if stand-in %{ %amdgpu-sim %t h | FileCheck %s --check-prefix=BELOW %}
// RUN: %if stand-in %{ %amdgpu-sim --ascending-addresses %t h \
// RUN:   | FileCheck %s --check-prefix=ABOVE %}
// BELOW: later memory is below the image
// ABOVE: later memory is above the image

#include <omp.h>
#include <stdint.h>
#include <stdio.h>

static int Global;
#pragma omp declare target to(Global)

int main(int Argc, char **Argv) {
  char Mode = Argv[1][0];
  int OnHost = 0, *Pointer = &OnHost;
  uintptr_t Image = 0;
#pragma omp target is_device_ptr(Pointer) map(Image)
  {
    if (Mode == 'f')
      *Pointer = 1;
    if (Mode == 't')
      __builtin_trap();
#ifdef __AMDGCN__
    if (Mode == 'u')
      __asm__ volatile("v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]");
#endif
    Image = (uintptr_t)&Global;
  }
  uintptr_t Later = (uintptr_t)omp_target_alloc(4 << 20, 0);
  printf("later memory is %s the image\n", Later < Image ? "below" : "above");
}
