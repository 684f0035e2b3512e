// Without the repair, nested parallel regions overrun a stack of a fixed size.
// ARCHS: gfx90a
// LEVELS: -O3
// RUN: %build_plain && %run
// RUN: %build_plain %skip_in_link=admit-nesting %skip_in_link=admit-recursion && not --crash %run

#include "Test.h"

int main(void) {
  int Levels = 0;
#pragma omp target teams num_teams(1) map(Levels)
#pragma omp parallel num_threads(2)
  {
    int Outer = omp_get_thread_num();
#pragma omp parallel num_threads(1)
#pragma omp parallel num_threads(1)
    if (Outer == 1)
      Levels = omp_get_level();
  }
  EXPECT_EQ(Levels, 3);
}
