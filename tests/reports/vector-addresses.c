// On gfx90a LLVM computes the addresses of two iterations as one vector. Each is
// still held to its own array, so an index that leads into another is reported.
// LEVELS: -O2 -O3
// RUN: %build -lm
// RUN: %run 2>&1 | count 0
// RUN: %fails %run jump 2>&1 | FileCheck %s

#include "Test.h"
#include <math.h>

enum { Size = 256 };

static void findLargest(const float *A, float *Out, int First, int Width) {
#pragma omp target teams distribute map(to : A[0 : Size]) map(from : Out[0 : 2])
  for (int Row = 0; Row < 2; ++Row) {
    float Largest = 0;
#pragma omp parallel for reduction(max : Largest) schedule(static, 8)
    for (int I = 0; I < Width; ++I)
      Largest = fmaxf(Largest, A[First + Row * Width + I]);
    // CHECK: device copy of 'A'
    // CHECK: SUMMARY: {{.*}}.c:[[#@LINE-2]]:
    Out[Row] = Largest;
  }
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  float A[Size], B[Size], Out[2];
  for (int I = 0; I < Size; ++I)
    A[I] = B[I] = (float)I;
#pragma omp target data map(to : A, B)
  {
    long Distance =
        (float *)omp_get_mapped_ptr(B, 0) - (float *)omp_get_mapped_ptr(A, 0);
    findLargest(A, Out, bug("jump") * (int)Distance, opaque(Size / 2));
  }
  EXPECT_EQ(Out[1], Size - 1);
}
