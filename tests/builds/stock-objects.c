// Checked objects and those of stock Clang call each other on the device.
// LEVELS: -O2

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{stock} = %stock_clang %offload --rocm-device-lib-path=%device_libs
// DEFINE: %{ours} = %clang %offload -fsanitize=address
// RUN: %{stock} -DCALLEE -c %s -o stock-callee.o && %{stock} -c %s -o stock-caller.o
// RUN: %{ours} -DCALLEE -c %s -o our-callee.o && %{ours} -c %s -o our-caller.o

// RUN: %{ours} stock-caller.o our-callee.o -o callee-checked
// RUN: %amdgpu-sim -- ./callee-checked 8 8 2>&1 | count 0
// RUN: %fails %amdgpu-sim -- ./callee-checked 8 9 2>&1 | FileCheck %s --check-prefix=CALLEE

// RUN: %{ours} our-caller.o stock-callee.o -o caller-checked
// RUN: %amdgpu-sim -- ./caller-checked 8 8 2>&1 | count 0
// RUN: %fails %amdgpu-sim -- ./caller-checked 9 8 2>&1 | FileCheck %s --check-prefix=CALLER

#include <stdlib.h>

#pragma omp declare target
int total(const int *Values, int Count);
#pragma omp end declare target

#ifdef CALLEE
int total(const int *Values, int Count) {
  int Sum = 0;
  for (int I = 0; I < Count; ++I)
    // CALLEE: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE+1]]:
    Sum += Values[I];
  return Sum;
}
#else
int main(int Argc, char **Argv) {
  int Values[16], Written = atoi(Argv[1]), Read = atoi(Argv[2]), Sum = 0;
#pragma omp target map(alloc : Values[0 : 8]) map(Sum)
  {
    for (int I = 0; I < Written; ++I)
      // CALLER: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE+1]]:
      Values[I] = I;
    Sum = total(Values, Read);
  }
  return Sum != 28;
}
#endif
