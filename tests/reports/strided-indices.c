// Of several indices at a run-time stride only the outermost are tested. Any of
// them is still reported if it is bad, also where those two wrap to good ones.
// LEVELS: -O2 -O3
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run low 2>&1 | FileCheck %s --check-prefix=LOW
// RUN: %fails %run high 2>&1 | FileCheck %s --check-prefix=HIGH
// RUN: %fails %run wrap 2>&1 | FileCheck %s --check-prefix=WRAP
// RUN: %fails %run wide 2>&1 | FileCheck %s --check-prefix=WIDE

#include "Test.h"

enum { Width = 64, Size = 5 * Width };

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *A = iota(Size), Out[Width];
  unsigned N = bug("wrap") ? 1U << 30 : opaque(Width);
  unsigned First = bug("high") - bug("low");
#pragma omp target teams distribute parallel for map(to : A[0 : Size])         \
    map(from : Out)
  for (unsigned I = 0; I < Width; ++I) {
    int Sum = A[(int)(First + I + N)];
    // WRAP: SUMMARY: {{.*}}.c:[[#@LINE-1]]:
    Sum += A[(int)(First + I + 4 * N)];
    // HIGH: SUMMARY: {{.*}}.c:[[#@LINE-1]]:
    Sum += A[(int)(First + I)];
    // LOW: SUMMARY: {{.*}}.c:[[#@LINE-1]]:
    Out[I] = Sum;
  }
  EXPECT_EQ(Out[1], 3 + 5 * Width);

  unsigned long Step = bug("wide") ? (~0UL / 3) + 1 : N;
#pragma omp target teams distribute parallel for map(to : A[0 : Size])         \
    map(from : Out)
  for (unsigned long I = 0; I < Width; ++I)
    Out[I] = A[I] + A[I + Step] + A[I + 3 * Step];
  // WIDE: SUMMARY: {{.*}}.c:[[#@LINE-1]]:
  EXPECT_EQ(Out[1], 3 + 4 * Width);
  free(A);
}
