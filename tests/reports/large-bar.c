// Device memory that the host can read is still not the host's.
// REQUIRES: simulator
// ARCHS: gfx90a
// LEVELS: -O0
// RUN: %build
// RUN: env LIBOMPTARGET_ASAN=quarantine_size_mb=0:halt_on_error=0 %fails \
// RUN:   %amdgpu-sim --large-bar -- %t 2>&1 | FileCheck %s

#include "Test.h"

int main(void) {
  int *Block = omp_target_alloc(50000, 0), *Cells = iota(4), Far = opaque(9000);
#pragma omp target data map(Cells[0 : 4])
  {
#pragma omp target map(Cells[0 : 4])
    Cells[Far] = 1;
    // CHECK-NOT: host address
    // CHECK: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE-2]]:
    omp_target_free(Block, 0);
#pragma omp target is_device_ptr(Block)
    Block[7] = 1;
    // CHECK-NOT: host address
    // CHECK: SUMMARY: AddressSanitizer: heap-use-after-free {{.*}}.c:[[#@LINE-2]]:
  }

#pragma omp target
  Cells[1] = 1;
  // CHECK: is a host address
  free(Cells);
}
