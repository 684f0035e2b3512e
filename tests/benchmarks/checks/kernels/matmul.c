// Multiplies two dense matrices, one element of the result to a thread.

#include "Benchmark.h"

static inline double product(const double *A, const double *B, int N, int Row,
                             int Column) {
  double Sum = 0;
  for (int K = 0; K < N; ++K)
    Sum += A[Row * N + K] * B[K * N + Column];
  return Sum;
}

int main(void) {
  int N = atRunTime(128), Size = N * N;
  double *A = randomDoubles(Size), *B = randomDoubles(Size);
  double *C = randomDoubles(Size);
#pragma omp target teams distribute parallel for collapse(2)                   \
    map(to : A[0 : Size], B[0 : Size]) map(from : C[0 : Size])
  for (int Row = 0; Row < N; ++Row)
    for (int Column = 0; Column < N; ++Column)
      C[Row * N + Column] = product(A, B, N, Row, Column);

  for (int At = 0; At < Size; ++At)
    expectResult(C[At], product(A, B, N, At / N, At % N));
  return 0;
}
