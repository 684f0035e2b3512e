// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build
// RUN: env LD_LIBRARY_PATH= ROCR_VISIBLE_DEVICES=-1 %t 2>&1 | FileCheck %s --check-prefix=HOST --implicit-check-not=WARNING
// HOST: WARNING: AddressSanitizer: target regions run on the host, {{.*}} amdgpu-sim
// RUN: env OMP_TARGET_OFFLOAD=disabled %t 2>&1 | FileCheck %s --check-prefix=DISABLED
// DISABLED: WARNING: AddressSanitizer: target regions run on the host, {{.*}} OMP_TARGET_OFFLOAD

// RUN: env LD_LIBRARY_PATH=%llvm_lib not %run 2>&1 | FileCheck %s --check-prefix=STOCK
// STOCK: OMPTARGET_ASAN_1{{.*}}not found

// Programs that an earlier release linked still run.
// RUN: %python %S/Inputs/claim_abi_version.py %t 1
// RUN: %run
// RUN: %python %S/Inputs/claim_abi_version.py %t 99
// RUN: %fails %run 2>&1 | FileCheck %s --check-prefix=VERSION
// VERSION: ERROR: AddressSanitizer: the device code was linked for version 99 of the sanitizer's ABI

// An unchecked program is left alone, unless it asks for the host's checks.
// RUN: %build_plain
// RUN: %run 2>&1 | count 0
// RUN: env LIBOMPTARGET_ASAN=1 %fails %run twice 2>&1 | FileCheck %s --check-prefix=UNCHECKED --implicit-check-not=WARNING
// UNCHECKED: WARNING: AddressSanitizer: a kernel runs from an image that has no checks
// UNCHECKED: SUMMARY: AddressSanitizer: double-free

#include <omp.h>

int main(int Argc, char **Argv) {
  int Count = 0;
  for (int I = 0; I < 2; ++I) {
#pragma omp target map(Count)
    ++Count;
  }
  void *Block = omp_target_alloc(8, 0);
  for (int I = 0; I < Argc; ++I)
    omp_target_free(Block, 0);
  return Count - 2;
}
