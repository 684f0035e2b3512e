// A generic-mode team that is smaller than a wave has only its main thread, which
// must then run the parallel regions.
// REQUIRES: llvm-22
// ARCHS: gfx90a
// LEVELS: -O0
// RUN: %build_plain && %run
// RUN: %build && %run

#include "Test.h"

int main(void) {
  int Out[60] = {0};
#pragma omp target teams num_teams(1) thread_limit(32) map(Out)
  {
    Out[0] = 1;
#pragma omp parallel for
    for (int I = 1; I < 60; ++I)
      Out[I] = I;
  }
  EXPECT_EQ(Out[59], 59);
}
