// Each thread counts into a small array of its own, which fits its registers.

#include "../kernels/Benchmark.h"

static inline int count(unsigned State, int Bins, int Draws) {
  char Counts[20];
  for (int Bin = 0; Bin < Bins; ++Bin)
    Counts[Bin] = 0;
  int Chosen = (int)State % Bins;
  for (int Draw = 0; Draw < Draws; ++Draw) {
    State = State * 1664525U + 1013904223U;
    ++Counts[(State >> 8) % Bins];
  }
  return Counts[Chosen];
}

int main(void) {
  int N = atRunTime(1 << 12), Bins = atRunTime(9), Draws = atRunTime(200);
  int *Out = randomIntegers(N, 1);
#pragma omp target teams distribute parallel for map(from : Out[0 : N])
  for (int I = 0; I < N; ++I)
    Out[I] = count(I, Bins, Draws);

  for (int I = 0; I < N; ++I)
    expectResult(Out[I], count(I, Bins, Draws));
  return 0;
}
