// What a program that shares the host's memory is told when something is missing.
// REQUIRES: simulator
// ARCHS: gfx90a
// LEVELS: -O2

// RUN: %build --offload-arch=gfx1100 -fsanitize-address-gpu-checks=data
// RUN: %amdgpu-sim --arch gfx90a %t 2>&1 | count 0
// RUN: env HSA_XNACK=0 %fails %amdgpu-sim --arch gfx90a %t 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,OFF
// RUN: %fails %amdgpu-sim --arch gfx1100 %t 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LACKING
// CHECK:   requires unified_shared_memory, so its maps make no device copies
// OFF-SAME:     and XNACK is off
// LACKING-SAME: and this GPU has no XNACK
// OFF:     HINT: either run with HSA_XNACK=1, or remove the requirement and map what the region uses, such as 'Values'.
// LACKING: HINT: either run with HSA_XNACK=1 on a GPU that has XNACK

// RUN: %build_device_only
// RUN: %run 2>&1 | FileCheck %s --check-prefix=UNCHECKED
// UNCHECKED:     WARNING: {{.*}}accesses to the host's heap, stack and globals are not checked{{.*}}
// UNCHECKED-NOT: {{.}}
// RUN: %fails %run device 2>&1 | FileCheck %s --check-prefix=DEVICE

#include "Test.h"

#pragma omp requires unified_shared_memory

static int Step = 1;
#pragma omp declare target to(Step)

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Values = iota(100), Index = bug("device");
  int *Own = (int *)omp_target_alloc(sizeof(int), 0);
#pragma omp target
  {
    // CHECK: SUMMARY: AddressSanitizer: unmapped-access {{.*}}.c:[[#@LINE+1]]:
    Values[9] = 0;
  }
  for (Step = 1; Step <= 2; ++Step) {
#pragma omp target is_device_ptr(Own)
    {
      // DEVICE: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE+1]]:
      Own[Index] = 0;
      Values[9] += Step;
    }
  }
  EXPECT_EQ(Values[9], 3);
  omp_target_free(Own, 0);
  free(Values);
}
