// Reduces the products of two arrays to one sum.

#include "Benchmark.h"

int main(void) {
  int N = atRunTime(1 << 19);
  double *X = randomDoubles(N), *Y = randomDoubles(N);
  double Sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    map(to : X[0 : N], Y[0 : N])
  for (int I = 0; I < N; ++I)
    Sum += X[I] * Y[I];

  double Expected = 0;
  for (int I = 0; I < N; ++I)
    Expected += X[I] * Y[I];
  expectResult(Sum, Expected);
  return 0;
}
