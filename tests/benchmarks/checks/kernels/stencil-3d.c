// Applies a seven-point stencil to a cube.

#include "Benchmark.h"

static inline double laplace(const double *U, int N, int Z, int Y, int X) {
  return U[((Z - 1) * N + Y) * N + X] + U[((Z + 1) * N + Y) * N + X] +
         U[(Z * N + Y - 1) * N + X] + U[(Z * N + Y + 1) * N + X] +
         U[(Z * N + Y) * N + X - 1] + U[(Z * N + Y) * N + X + 1] -
         6 * U[(Z * N + Y) * N + X];
}

int main(void) {
  int N = atRunTime(64), Size = N * N * N;
  double *U = randomDoubles(Size), *V = randomDoubles(Size);
#pragma omp target teams distribute parallel for collapse(3)                   \
    map(to : U[0 : Size]) map(tofrom : V[0 : Size])
  for (int Z = 1; Z < N - 1; ++Z)
    for (int Y = 1; Y < N - 1; ++Y)
      for (int X = 1; X < N - 1; ++X)
        V[(Z * N + Y) * N + X] = laplace(U, N, Z, Y, X);

  for (int Z = 1; Z < N - 1; ++Z)
    for (int Y = 1; Y < N - 1; ++Y)
      for (int X = 1; X < N - 1; ++X)
        expectResult(V[(Z * N + Y) * N + X], laplace(U, N, Z, Y, X));
  return 0;
}
