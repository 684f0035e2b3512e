// The device runtime's own races in a dynamic schedule cause no report, however
// far the waves drift apart, in SPMD and in generic mode.
// RUN: %build && %run
// RUN: %if simulator %{ %amdgpu-sim --seed 1 -- %t && %amdgpu-sim --seed 2 -- %t %}
// LEVELS: -O0 -O2

#include "Test.h"

int main(void) {
  int Sum = 0;
#pragma omp target teams distribute parallel for schedule(dynamic, 3)          \
    num_teams(2) reduction(+ : Sum)
  for (int I = 0; I < 1000; ++I)
    Sum += I;
  EXPECT_EQ(Sum, 499500);

  int Counts[300] = {0};
#pragma omp target map(Counts)
  for (int Round = 1; Round <= 2; ++Round) {
    // The call keeps the kernel in generic mode.
    int *Step = malloc(sizeof(int));
    *Step = Round;
#pragma omp parallel for schedule(guided)
    for (int I = 0; I < 300; ++I)
      Counts[I] += *Step;
    free(Step);
  }
  for (int I = 0; I < 300; ++I)
    EXPECT_EQ(Counts[I], 3);
}
