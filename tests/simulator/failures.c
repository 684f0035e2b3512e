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
// FAULT: Memory access fault by GPU 1 {{.*}} Page not present
// TRAP: Received error in queue {{.*}} HSA_STATUS_ERROR_EXCEPTION
// UNKNOWN: amdgpu-sim: error: cannot execute 'v_mfma_f32_4x4x1f32 a[0:3], v0,
// UNKNOWN-SAME: the simulator lacks it
//
// The device runtime's heap check compares against the wrong address, so it
// depends on the layout. Either order can be had.
// RUN: %amdgpu-sim %t h | FileCheck %s --check-prefix=BELOW
// RUN: %amdgpu-sim --ascending-addresses %t h \
// RUN:   | FileCheck %s --check-prefix=ABOVE
// BELOW: the heap is below the image
// ABOVE: the heap is above the image

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static int Global;
#pragma omp declare target to(Global)

int main(int Argc, char **Argv) {
  char Mode = Argv[1][0];
  int OnHost = 0, *Pointer = &OnHost;
  uintptr_t Heap = 0, Image = 0;
#pragma omp target is_device_ptr(Pointer) map(Heap, Image)
  {
    if (Mode == 'f')
      *Pointer = 1;
    if (Mode == 't')
      __builtin_trap();
#ifdef __AMDGCN__
    if (Mode == 'u')
      __asm__ volatile("v_mfma_f32_4x4x1f32 a[0:3], v0, v1, a[0:3]");
#endif
    Heap = (uintptr_t)malloc(1);
    Image = (uintptr_t)&Global;
  }
  printf("the heap is %s the image\n", Heap < Image ? "below" : "above");
}
