// Streams through three arrays.

#include "Benchmark.h"

int main(void) {
  int N = atRunTime(1 << 20);
  double *A = randomDoubles(N), *B = randomDoubles(N), *C = randomDoubles(N);
#pragma omp target teams distribute parallel for map(from : A[0 : N])          \
    map(to : B[0 : N], C[0 : N])
  for (int I = 0; I < N; ++I)
    A[I] = B[I] + 3 * C[I];

  for (int I = 0; I < N; ++I)
    expectResult(A[I], B[I] + 3 * C[I]);
  return 0;
}
