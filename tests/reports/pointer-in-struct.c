// A launch passes the bounds of the pointers that the host put in a struct.
// They must excuse no bad access, whatever has happened to them since.
// LEVELS: -O1 -O2
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: env LIBOMPTARGET_ASAN=0 %run 2>&1 | count 0
// RUN: %fails %run before 2>&1 | FileCheck %s --check-prefix=BEFORE
// RUN: %fails %run swapped 2>&1 | FileCheck %s --check-prefix=SWAPPED
// RUN: %fails %run hidden 2>&1 | FileCheck %s --check-prefix=SWAPPED
// RUN: %fails %run stale 2>&1 | FileCheck %s --check-prefix=STALE

#include "Test.h"

struct Pair {
  int *Long, *Short;
};

static int sum(struct Pair *P, int First, int End) {
  int Sum = 0;
#pragma omp target map(Sum)
  for (int I = First; I < End; ++I)
    Sum += P->Long[I];
  // BEFORE: is 4 bytes before the 160-byte device copy of 'P.Long[5000:40]'
  // SWAPPED: is 0 bytes after the 80-byte device copy of 'P.Short[0:20]'
  // STALE: heap-use-after-free
  // STALE: 'P.Long[5000:40]'
  return Sum;
}

static void swap(struct Pair *P) {
#pragma omp target
  *P = (struct Pair){P->Short, P->Long};
}

/// The compiler cannot tell which field this writes.
static void swapByIndex(int **Fields, int Index) {
#pragma omp target
  {
    int *Old = Fields[Index];
    Fields[Index] = Fields[1 - Index];
    Fields[1 - Index] = Old;
  }
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  struct Pair P = {iota(5040), iota(20)};
#pragma omp target enter data map(to : P)
#pragma omp target enter data map(to : P.Long[5000 : 40], P.Short[0 : 20])
  EXPECT_EQ(sum(&P, 5000 - bug("before"), 5040), 40 * 5000 + 780);

  swapByIndex(&P.Long, opaque(0));
  EXPECT_EQ(sum(&P, 0, 20 + bug("hidden")), 190);
  swapByIndex(&P.Long, opaque(0));

  if (bug("stale")) {
#pragma omp target exit data map(delete : P.Long[5000 : 40])
  }
  EXPECT_EQ(sum(&P, 5000, 5001), 5000);

  swap(&P);
  EXPECT_EQ(sum(&P, 0, 20 + bug("swapped")), 190);
  free(P.Long);
  free(P.Short);
  return 0;
}
