// Each thread allocates a work array, smooths it and frees it.

#include "../kernels/Benchmark.h"

static inline double smooth(const double *In, int Length) {
  double *Work = (double *)malloc(Length * sizeof(double)), Sum = 0;
  for (int K = 0; K < Length; ++K)
    Work[K] = In[K];
  for (int Pass = 0; Pass < 4; ++Pass)
    for (int K = 1; K < Length; ++K)
      Work[K] += Work[K - 1];
  for (int K = 0; K < Length; ++K)
    Sum += Work[K];
  free(Work);
  return Sum;
}

int main(void) {
  int N = atRunTime(1 << 10), Length = atRunTime(32);
  double *In = randomDoubles(N + Length), *Out = randomDoubles(N);
#pragma omp target teams distribute parallel for map(to : In[0 : N + Length])  \
    map(from : Out[0 : N])
  for (int I = 0; I < N; ++I)
    Out[I] = smooth(In + I, Length);

  for (int I = 0; I < N; ++I)
    expectResult(Out[I], smooth(In + I, Length));
  return 0;
}
