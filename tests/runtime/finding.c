// Which HSA runtime a program takes, and what it says when it finds no GPU.
// REQUIRES: stand-in
// ARCHS: gfx942
// LEVELS: -O2
// RUN: %build --offload-arch=gfx90a:xnack+
//
// One installation holds the simulator, without the development link. Another
// is old, and the third is damaged.
// RUN: rm -rf %t.d && mkdir -p "%t.d/my rocm/lib" %t.d/old/lib %t.d/bad/lib
// RUN: ln -s %project_lib/simulator/libhsa-runtime64.so.1 "%t.d/my rocm/lib"
// RUN: echo 'int hsa_init(void) { __builtin_trap(); }' \
// RUN:   | %stock_clang -shared -x c - -o %t.d/old/lib/libhsa-runtime64.so
// RUN: touch %t.d/bad/lib/libhsa-runtime64.so.1
// DEFINE: %{with} = %amdgpu-sim --arch gfx942 env -u OMP_TARGET_OFFLOAD -u LD_LIBRARY_PATH
//
// RUN: %{with} "ROCM_PATH=%t.d/my rocm/" %t 2>&1 | count 0
// RUN: %{with} ROCM_PATH=%t.d/old "LD_LIBRARY_PATH=%t.d:%t.d/my rocm/lib" %t 2>&1 | count 0
// RUN: %{with} ROCM_PATH=%t.d/old ASAN_OPTIONS=verify_asan_link_order=0 \
// RUN:   LD_PRELOAD=%project_lib/simulator/libhsa-runtime64.so.1 %t 2>&1 | count 0
//
// RUN: not %{with} "ROCM_PATH=%t.d/my rocm" LD_LIBRARY_PATH=%t.d/old/lib %t 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=HOST,OLD
// RUN: not %{with} ROCM_PATH=%t.d/bad %t 2>&1 | FileCheck %s --check-prefixes=HOST,BAD
// RUN: not %amdgpu-sim --arch gfx1100 --generic-isa env -u OMP_TARGET_OFFLOAD %t 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=HOST,OTHER
// RUN: not --crash %amdgpu-sim --arch gfx1100 %t 2>&1 | FileCheck %s --check-prefix=OTHER
// HOST:  WARNING: AddressSanitizer: target regions run on the host
// OLD:   /old/lib/libhsa-runtime64.so is too old to be used; install ROCm 5.7
// BAD:   no HSA runtime could be loaded ({{.*}}/bad/lib/libhsa-runtime64.so.1: file too short)
// OTHER: It has code for gfx90a:xnack+, gfx942, and {{.*}}/simulator/libhsa-runtime64.so.1 sees gfx1100.
//
// A generic ISA after the GPU's own does not hide the GPU.
// RUN: %amdgpu-sim --arch gfx942 --generic-isa %t 2>&1 | count 0

#include <omp.h>

int main(void) {
  int IsOnHost = 1;
#pragma omp target map(from : IsOnHost)
  IsOnHost = omp_is_initial_device();
  return IsOnHost;
}
