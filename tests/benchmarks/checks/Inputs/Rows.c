// Multiplies two matrices that are tables of rows. Those of the first are blocks
// of their own. Those of the second lie in one block, and a global points to it.

#include "../kernels/Benchmark.h"

static double **Right;
#pragma omp declare target to(Right)

static inline double product(double *const *Left, int N, int Row, int Column) {
  double Sum = 0;
  for (int K = 0; K < N; ++K)
    Sum += Left[Row][K] * Right[K][Column];
  return Sum;
}

int main(void) {
  int N = atRunTime(128);
  double *Block = randomDoubles(N * N), *Result = randomDoubles(N * N);
  double **Left = (double **)malloc(N * sizeof(double *));
  Right = (double **)malloc(N * sizeof(double *));
  for (int Row = 0; Row < N; ++Row) {
    Left[Row] = randomDoubles(N);
    Right[Row] = Block + (size_t)Row * N;
  }
#pragma omp target teams distribute parallel for collapse(2)
  for (int Row = 0; Row < N; ++Row)
    for (int Column = 0; Column < N; ++Column)
      Result[Row * N + Column] = product(Left, N, Row, Column);
  expectResult(Result[N + 2], product(Left, N, 1, 2));
  return 0;
}
