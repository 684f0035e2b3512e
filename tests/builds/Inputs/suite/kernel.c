// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build_plain && %run

#include <omp.h>

int main(void) {
  int IsOnHost = 1;
#pragma omp target map(IsOnHost)
  IsOnHost = omp_is_initial_device();
  return IsOnHost;
}
