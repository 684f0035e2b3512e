// An access whose index has passed its test is made with a 32-bit offset. One
// that no such offset reaches is still right, and is still reported if bad.
// LEVELS: -O1 -O2 -O3
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run far 2>&1 | FileCheck %s --check-prefix=FAR
// RUN: %fails %run alias 2>&1 | FileCheck %s --check-prefix=ALIAS
// RUN: %fails %run sum 2>&1 | FileCheck %s --check-prefix=SUM
// RUN: %fails %run guess 2>&1 | FileCheck %s --check-prefix=GUESS
// RUN: %fails %run room 2>&1 | FileCheck %s --check-prefix=ROOM
// RUN: %fails %run pointers 2>&1 | FileCheck %s --check-prefix=POINTERS

#include "Test.h"
#include <limits.h>

enum { Size = 256 };

/// Doubles a section that begins at \p Low, once by threads and once in a loop.
static void doubleSection(int *Values, long Low, int Extra) {
  int *A = Values - Low, Count = opaque(Size);
#pragma omp target teams distribute parallel for map(A[Low : Size])
  for (long I = Low; I < Low + Count + Extra; ++I)
    A[I] *= 2;
  // FAR: 0 bytes after the 1024-byte device copy of 'A[Low:Size]'
  // FAR: SUMMARY: {{.*}}.c:[[#@LINE-2]]:
#pragma omp target map(A[Low : Size])
  for (long I = Low; I < Low + Count; ++I)
    A[I] /= 2;
  for (int I = 0; I < Size; ++I)
    EXPECT_EQ(Values[I], I);
}

/// The bad indices have the low 32 bits of good ones.
static void readAliases(const int *A) {
  long Index = 5 + ((long)bug("alias") << 32);
  int Half = bug("sum") ? INT_MIN + 2 : 2, Sum = 0;
#pragma omp target parallel for map(to : A[0 : Size]) reduction(+ : Sum)
  for (int I = 0; I < 2; ++I) {
    Sum += A[Index + I];
    // ALIAS: SUMMARY: {{.*}}.c:[[#@LINE-1]]:
    const int *Row = A + (Half + I);
    Sum += Row[Half];
    // SUM: SUMMARY: {{.*}}.c:[[#@LINE-1]]:
  }
  EXPECT_EQ(Sum, 5 + 6 + 4 + 5);
}

/// The host takes the struct to point to the longer array still.
static void readAfterChange(int *Long) {
  struct {
    int *Data;
  } View = {Long};
  int Short[4] = {7, 7, 7, 7}, Count = 4 + bug("guess"), Sum = 0;
#pragma omp target data map(to : View, View.Data[0 : Size], Short)
  {
#pragma omp target
    *(volatile unsigned long *)&View = (unsigned long)Short;
#pragma omp target parallel for reduction(+ : Sum)
    for (int I = 0; I < Count; ++I)
      Sum += View.Data[I];
    // GUESS: 0 bytes after the 16-byte device copy of 'Short'
    // GUESS: SUMMARY: {{.*}}.c:[[#@LINE-2]]:
  }
  EXPECT_EQ(Sum, 28);
}

/// Each iteration has a window of its own, and a launch has room for 64.
static void useManyWindows(const int *Values, long Low) {
  const int *A = Values - Low;
  long First = Low + Size - 80 + bug("room"), Sum = 0;
#pragma omp target map(to : A[Low : Size]) map(Sum)
#pragma unroll 80
  for (int I = 0; I < 80; ++I) {
    if (Sum >= 0)
      Sum += A[First + I];
    // ROOM: 0 bytes after the 1024-byte device copy of 'A[Low:Size]'
    // ROOM: SUMMARY: {{.*}}.c:[[#@LINE-2]]:
  }
  EXPECT_EQ(Sum, 80L * (2 * Size - 81) / 2);
}

/// So many pointers are loaded one by one, from their places among the scalars.
static void useManyPointers(const int *A) {
  const int *B = A + 1, *C = A + 2, *D = A + 3, *E = A + 4, *F = A + 5,
            *G = A + 6, *H = A + 7, *J = A + 8, *K = A + 9, *L = A + 10,
            *M = A + 11;
  char Step = (char)opaque(2);
  int Count = Size - 11 + bug("pointers"), Sum = 0;
#pragma omp target data map(to : A[0 : Size])
#pragma omp target map(Sum)
  for (int I = Count - 2; I < Count; ++I) {
    Sum += A[I] * Step + B[I] - C[I] + D[I] - E[I] + F[I] - G[I] + H[I];
    Sum += K[I] - J[I] - L[I] - M[I];
    // POINTERS: SUMMARY: {{.*}}.c:[[#@LINE-1]]:
  }
  EXPECT_EQ(Sum, 455);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Values = iota(Size);
  // Across both ends of what an offset reaches, and beyond.
  const long Lows[] = {0, -Size / 2, (1L << 30) - Size / 2, 1L << 33};
  for (int I = 0; I < 4; ++I) {
    doubleSection(Values, Lows[I], I == 3 && bug("far"));
    useManyWindows(Values, Lows[I]);
  }
  readAliases(Values);
  useManyPointers(Values);
  readAfterChange(Values);
  free(Values);
  return 0;
}
