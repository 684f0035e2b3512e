// Distributions build with this flag.
// LEVELS: -O2
// RUN: %build -Wp,-D_FORTIFY_SOURCE=2 && %run | FileCheck %s
// CHECK: device 7

#include <stdio.h>

int main(void) {
#pragma omp target
  printf("device %d\n", 7);
  return 0;
}
