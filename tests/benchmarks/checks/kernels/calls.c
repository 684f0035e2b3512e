// Calls functions between two parallel loops and inside them. LLVM makes the
// kernel SPMD.

#include "Benchmark.h"

enum { Width = 1024 };

__attribute__((noinline)) static double weigh(const double *Weights,
                                              int Count) {
  double Sum = 0;
  for (int I = 0; I < Count; ++I)
    Sum += Weights[I];
  return Sum;
}

__attribute__((noinline)) static double smooth(const double *Row, int At) {
  return Row[At] + Row[(At + 1) % Width];
}

__attribute__((noinline)) static void record(double *Totals, int Row,
                                             double Total) {
  Totals[Row] = Total;
}

int main(void) {
  int Rows = atRunTime(128), Size = Rows * Width, Taps = atRunTime(16);
  double *In = randomDoubles(Size), *Out = randomDoubles(Size);
  double *Weights = randomDoubles(Rows + Taps), *Totals = randomDoubles(Rows);
#pragma omp target teams distribute map(to : In[0 : Size],                     \
                                            Weights[0 : Rows + Taps])          \
    map(from : Out[0 : Size], Totals[0 : Rows])
  for (int Row = 0; Row < Rows; ++Row) {
    int First = Row * Width;
    double Weight = weigh(Weights + Row, Taps);
#pragma omp parallel for
    for (int At = 0; At < Width; ++At)
      Out[First + At] = Weight * smooth(In + First, At);
    record(Totals, Row, weigh(Out + First, Taps));
#pragma omp parallel for
    for (int At = 0; At < Width; ++At)
      Out[First + At] -= Totals[Row];
  }

  for (int Row = 0; Row < Rows; ++Row) {
    int First = Row * Width;
    double Weight = weigh(Weights + Row, Taps), Total = 0;
    for (int At = 0; At < Taps; ++At)
      Total += Weight * smooth(In + First, At);
    for (int At = 0; At < Width; ++At)
      expectResult(Out[First + At], Weight * smooth(In + First, At) - Total);
  }
  return 0;
}
