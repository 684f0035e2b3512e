// A 32-bit index that wraps around lands far from its neighbours, although the
// element that it would have reached is mapped.
// LEVELS: -O1 -O2 -O3
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run signed 2>&1 | FileCheck %s --check-prefix=SIGNED
// RUN: %fails %run unsigned 2>&1 | FileCheck %s --check-prefix=UNSIGNED
// RUN: %fails %run loop 2>&1 | FileCheck %s --check-prefix=LOOP
// RUN: %build -Wl,--offload-opt=-omptarget-asan-optimize=0
// RUN: %fails %run loop 2>&1 | FileCheck %s --check-prefix=LOOP

#include "Test.h"
#include <limits.h>

static void addSigned(const int *Values) {
  long Low = INT_MAX - 7L;
  const int *A = Values - Low;
  int Sums[6], Count = 5 + bug("signed");
#pragma omp target teams distribute parallel for map(to : A[Low : 16])
  for (int I = 0; I < Count; ++I) {
    Sums[I] = A[(int)(Low + I + 1)] + A[(int)(Low + I + 3)];
    // SIGNED: READ of size 4 {{.*}} thread 5{{$}}
    // SIGNED: SUMMARY: {{.*}}.c:[[#@LINE-2]]:39
  }
  EXPECT_EQ(Sums[4], 5 + 7);
}

static void addUnsigned(const int *Middle) {
  unsigned I = 1 - bug("unsigned");
  int Sum = 0;
#pragma omp target map(to : Middle[-8 : 16]) map(Sum)
  {
    Sum = Middle[I] + Middle[I - 1] + Middle[I + 1];
    // UNSIGNED: SUMMARY: {{.*}}.c:[[#@LINE-1]]:23
  }
  EXPECT_EQ(Sum, 9 + 8 + 10);
}

/// LLVM would widen these sums, if it took the addresses to be in bounds.
static void addInLoop(const int *Values) {
  long Low = INT_MAX - 7L;
  const int *A = Values - Low;
  unsigned First = Low;
  int Last = 6 + bug("loop"), Skipped = opaque(0), Sum = 0;
#pragma omp target map(to : A[Low : 16]) map(Sum)
#pragma nounroll
  for (int I = 0; I <= Last % 11; ++I) {
    if (I < Skipped)
      break;
    Sum += A[(int)(I + First)];
    Sum += A[(int)(I + First + 1)];
    // LOOP: SUMMARY: {{.*}}.c:[[#@LINE-1]]:
  }
  EXPECT_EQ(Sum, 49);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Values = iota(16);
  addSigned(Values);
  addUnsigned(Values + 8);
  addInLoop(Values);
  free(Values);
  return 0;
}
