// Counts keys with atomic additions.

#include "Benchmark.h"

int main(void) {
  int N = atRunTime(1 << 19), NumBins = atRunTime(1024);
  int *Keys = randomIntegers(N, NumBins), *Bins = randomIntegers(NumBins, 1);
#pragma omp target teams distribute parallel for map(to : Keys[0 : N])         \
    map(tofrom : Bins[0 : NumBins])
  for (int I = 0; I < N; ++I) {
#pragma omp atomic update
    ++Bins[Keys[I]];
  }

  for (int I = 0; I < N; ++I)
    --Bins[Keys[I]];
  for (int Bin = 0; Bin < NumBins; ++Bin)
    expectResult(Bins[Bin], 0);
  return 0;
}
