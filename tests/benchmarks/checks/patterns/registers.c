// A chemistry step over several private arrays, which is short of registers.

#include "../kernels/Benchmark.h"

enum { Species = 24 };

static inline double react(const double *State, const int *Partner, int Stride,
                           int Steps) {
  double Now[Species], Rate[Species], Next[Species], Sum = 0;
#pragma unroll
  for (int S = 0; S < Species; ++S) {
    Now[S] = State[S * Stride];
    Rate[S] = State[Partner[S] * Stride];
  }
  for (int Step = 0; Step < Steps; ++Step) {
#pragma unroll
    for (int S = 0; S < Species; ++S)
      Next[S] = Now[(S + 1) % Species] * Rate[S] - Now[(S + 7) % Species] +
                State[Partner[Step] * Stride];
#pragma unroll
    for (int S = 0; S < Species; ++S)
      Now[S] = Next[S];
  }
#pragma unroll
  for (int S = 0; S < Species; ++S)
    Sum += Now[S];
  return Sum;
}

int main(void) {
  int N = atRunTime(1 << 12), Steps = atRunTime(6);
  double *State = randomDoubles(N * Species), *Out = randomDoubles(N);
  int *Partner = randomIntegers(Species, Species);
#pragma omp target teams distribute parallel for map(                          \
        to : State[0 : N * Species], Partner[0 : Species])                     \
    map(from : Out[0 : N])
  for (int I = 0; I < N; ++I)
    Out[I] = react(State + I, Partner, N, Steps);

  for (int I = 0; I < N; ++I)
    expectResult(Out[I], react(State + I, Partner, N, Steps));
  return 0;
}
