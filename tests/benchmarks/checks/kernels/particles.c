// Moves particles, whose six arrays are reached through a mapped struct.

#include "Benchmark.h"

struct Particles {
  double *X, *Y, *Z, *U, *V, *W;
};

int main(void) {
  int N = atRunTime(1 << 17);
  struct Particles P = {randomDoubles(N), randomDoubles(N), randomDoubles(N),
                        randomDoubles(N), randomDoubles(N), randomDoubles(N)};
  double Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum += P.X[I] + P.Y[I] + P.Z[I] + (P.U[I] + P.V[I] + P.W[I]) / 2;
#pragma omp target teams distribute parallel for map(P)                        \
    map(P.X[0 : N], P.Y[0 : N], P.Z[0 : N])                                    \
    map(to : P.U[0 : N], P.V[0 : N], P.W[0 : N])
  for (int I = 0; I < N; ++I) {
    P.X[I] += P.U[I] / 2;
    P.Y[I] += P.V[I] / 2;
    P.Z[I] += P.W[I] / 2;
  }

  for (int I = 0; I < N; ++I)
    Sum -= P.X[I] + P.Y[I] + P.Z[I];
  expectResult(Sum, 0);
  return 0;
}
