// Applies a five-point stencil to a square grid.

#include "Benchmark.h"

static inline double laplace(const double *U, int N, int Row, int Column) {
  int At = Row * N + Column;
  return U[At - N] + U[At - 1] + U[At + 1] + U[At + N] - 4 * U[At];
}

int main(void) {
  int N = atRunTime(512), Size = N * N;
  double *U = randomDoubles(Size), *V = randomDoubles(Size);
#pragma omp target teams distribute parallel for collapse(2)                   \
    map(to : U[0 : Size]) map(tofrom : V[0 : Size])
  for (int Row = 1; Row < N - 1; ++Row)
    for (int Column = 1; Column < N - 1; ++Column)
      V[Row * N + Column] = laplace(U, N, Row, Column);

  for (int Row = 1; Row < N - 1; ++Row)
    for (int Column = 1; Column < N - 1; ++Column)
      expectResult(V[Row * N + Column], laplace(U, N, Row, Column));
  return 0;
}
