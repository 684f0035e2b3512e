// Without the repair, a parallel region is told of the threads outside it.
// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build_plain && %run
// RUN: %build_plain %skip_in_link=keep-queries && not %run

#include "Test.h"
#include <omp.h>

int main(void) {
  int Outside, Inside;
#pragma omp target map(from : Outside, Inside)
  {
    Outside = omp_get_level();
#pragma omp parallel
#pragma omp masked
    Inside = omp_get_level();
  }
  EXPECT_EQ(Outside, 0);
  EXPECT_EQ(Inside, 1);
}
