// One thread updates a few numbers, so setting up the checks is most of them.

#include "../kernels/Benchmark.h"

int main(void) {
  int At = atRunTime(3);
  double *Top = randomDoubles(8), *Bottom = randomDoubles(8), Step = 0;
#pragma omp target map(to : Top[0 : 8], Bottom[0 : 8]) map(from : Step)
  Step = Top[At] * Bottom[At];

  expectResult(Step, Top[At] * Bottom[At]);
  return 0;
}
