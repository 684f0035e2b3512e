// Without the repair, Sum is taken to be still 0 after the inner region.
// ARCHS: gfx90a
// LEVELS: -O3
// RUN: %build_plain && %run
// RUN: %build && %run
// RUN: %build_plain %skip_in_link=admit-nesting && not %run

#include "Test.h"

int main(void) {
  int Out[2 * 64], Teams = opaque(2), Terms = opaque(9);
#pragma omp target teams distribute thread_limit(128) map(from : Out)
  for (int Team = 0; Team < Teams; ++Team) {
#pragma omp parallel for
    for (int I = 0; I < 64; ++I) {
      int Sum = 0;
#pragma omp parallel for reduction(+ : Sum)
      for (int K = 0; K < Terms; ++K)
        Sum += K + I;
      Out[Team * 64 + I] = Sum;
    }
  }
  EXPECT_EQ(Out[65], 45);
}
