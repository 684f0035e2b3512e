// Without the repair, a report lacks the line that calls a math routine.
// ARCHS: gfx90a
// LEVELS: -O0
// RUN: %build && %fails %run 2>&1 | FileCheck %s
// RUN: %build %skip_in_compiler=locate-variant-calls
// RUN: %fails %run 2>&1 | not FileCheck %s

#include "Test.h"
#include <math.h>

int main(void) {
  int Exponents[2], Index = opaque(2);
#pragma omp target map(from : Exponents)
  Exponents[0] = frexp(Index, &Exponents[Index]);
  // CHECK: SUMMARY: {{.*}}.c:[[#@LINE-1]]:
}
