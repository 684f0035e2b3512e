// Applies a filter of eight taps, in a loop that is unrolled.

#include "Benchmark.h"

enum { NumTaps = 8 };

static inline double filter(const double *Taps, const double *In, int I) {
  double Sum = 0;
  for (int J = 0; J < NumTaps; ++J)
    Sum += Taps[J] * In[I + J];
  return Sum;
}

int main(void) {
  int N = atRunTime(1 << 17);
  double *Taps = randomDoubles(NumTaps), *In = randomDoubles(N + NumTaps);
  double *Out = randomDoubles(N);
#pragma omp target teams distribute parallel for map(from : Out[0 : N])        \
    map(to : Taps[0 : NumTaps], In[0 : N + NumTaps])
  for (int I = 0; I < N; ++I)
    Out[I] = filter(Taps, In, I);

  for (int I = 0; I < N; ++I)
    expectResult(Out[I], filter(Taps, In, I));
  return 0;
}
