// A reduction in a nested parallel region, whose variable is on the heap.

#include "../kernels/Benchmark.h"

int main(void) {
  int Teams = atRunTime(4), Width = atRunTime(64), Terms = atRunTime(9);
  double *Out = randomDoubles(Teams * Width);
#pragma omp target teams distribute thread_limit(128)                          \
    map(from : Out[0 : Teams * Width])
  for (int Team = 0; Team < Teams; ++Team) {
#pragma omp parallel for
    for (int I = 0; I < Width; ++I) {
      double Sum = 0;
#pragma omp parallel for reduction(+ : Sum)
      for (int K = 0; K < Terms; ++K)
        Sum += K + I;
      Out[Team * Width + I] = Sum;
    }
  }

  for (int I = 0; I < Teams * Width; ++I)
    expectResult(Out[I], Terms * ((Terms - 1) / 2.0 + I % Width));
  return 0;
}
