// Stock Clang 22 drops the debug information of this file, and ours does not.
// ARCHS: gfx90a
// LEVELS: -O0
// RUN: %stock_clang -g -fopenmp --offload-arch=%arch -nogpulib -I%S/../support -c %s \
// RUN:   -o %t.o 2>&1 | %if llvm-19 %{ not %} grep 'invalid debug info'
// RUN: %build 2>&1 | count 0
// RUN: %fails %run 2>&1 | FileCheck %s

#include "Test.h"

int main(void) {
  int *X = iota(8), Last = opaque(4);
#pragma omp target data map(X[0 : 4])
  for (int Step = 0; Step < 2; ++Step) {
#pragma omp target teams distribute parallel for nowait
    for (int I = 0; I <= Last; ++I)
      X[I] = 1;
    // CHECK: The host has elements 0 to 7.
#pragma omp taskwait
  }
}
