// Accesses with one index share a test, which the host solves at launch. The
// report must still name the one that is bad.
// LEVELS: -O1 -O2 -O3
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: env LIBOMPTARGET_ASAN=0 %run 2>&1 | count 0
// RUN: %fails %run short 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: %fails %run late 2>&1 | FileCheck %s --check-prefix=LATE
// RUN: %fails %run negative 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// RUN: %fails %run wide 2>&1 | FileCheck %s --check-prefix=WIDE
// RUN: %fails %run crowded 2>&1 | FileCheck %s --check-prefix=CROWDED

#include "Test.h"

static void addSections(const int *A, const int *B, int *Sum) {
  int First = 100 + bug("late"), Count = 100 - bug("short");
#pragma omp target teams distribute parallel for map(from : Sum[100 : 100])    \
    map(to : A[First : 100], B[100 : Count])
  for (int I = 100; I < 200; ++I)
    Sum[I] = A[I] + B[I];
  // SHORT: READ of size 4 {{.*}} thread {{[0-9]+$}}
  // SHORT: is 0 bytes after the 396-byte device copy of 'B[100:Count]'
  // SHORT: SUMMARY: {{.*}}.c:[[#@LINE-3]]:21
  // LATE: READ of size 4 {{.*}} thread 0{{$}}
  // LATE: is 4 bytes before the 400-byte device copy of 'A[First:100]'
  // LATE: SUMMARY: {{.*}}.c:[[#@LINE-6]]:14
  EXPECT_EQ(Sum[199], 398);
}

static void sumAround(const int *Middle) {
  int Low = -8 - bug("negative"), Sum = 0;
  long Far = (long)bug("wide") << 32;
#pragma omp target map(to : Middle[-8 : 16]) map(Sum)
  {
    for (int I = 7; I >= Low; --I)
      Sum += Middle[I];
    // NEGATIVE: is 4 bytes before the 64-byte device copy of 'Middle[-8:16]'
    // NEGATIVE: SUMMARY: {{.*}}.c:[[#@LINE-2]]:
    Sum += Middle[Far];
    // WIDE: SUMMARY: {{.*}}.c:[[#@LINE-1]]:
  }
  EXPECT_EQ(Sum, 17 * 50 - 8);
}

#define ADD(K)                                                                 \
  if (Skipped != (K))                                                          \
  Sum += A[Index + (K)]
#define ADD4(K)                                                                \
  ADD(K);                                                                      \
  ADD((K) + 1);                                                                \
  ADD((K) + 2);                                                                \
  ADD((K) + 3)
#define ADD16(K)                                                               \
  ADD4(K);                                                                     \
  ADD4((K) + 4);                                                               \
  ADD4((K) + 8);                                                               \
  ADD4((K) + 12)

/// Has more tests than a launch has room for.
static void sumUnrolled(const int *A) {
  long Index = bug("crowded");
  int Skipped = opaque(0), Sum = 0;
#pragma omp target map(to : A[0 : 81]) map(Sum)
  {
    ADD16(0);
    ADD16(16);
    ADD16(32);
    ADD16(48);
    ADD16(64);
    ADD(80);
    // CROWDED: is 0 bytes after the 324-byte device copy of 'A[0:81]'
    // CROWDED: SUMMARY: {{.*}}.c:[[#@LINE-2]]:
  }
  EXPECT_EQ(Sum, 80 * 81 / 2);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *A = iota(256), *B = iota(256), *Sum = iota(256);
  addSections(A, B, Sum);
  sumAround(A + 50);
  sumUnrolled(A);
  free(A);
  free(B);
  free(Sum);
  return 0;
}
