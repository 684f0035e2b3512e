// A checked stack is larger, but must not outgrow the GPU's scratch memory where
// a plain one fits.
// REQUIRES: simulator
// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build
// DEFINE: %{run} = env LIBOMPTARGET_STACK_SIZE=24000 %amdgpu-sim --resident-groups 1 %t
// RUN: %{run} 2>&1 | count 0
// RUN: %fails %{run} deep 2>&1 | FileCheck %s
// CHECK: SUMMARY: AddressSanitizer: stack-overflow

#include "Test.h"
#include <omp.h>

__attribute__((noinline)) static int walk(int Depth) {
  volatile int Kept = Depth;
  return (Depth ? walk(Depth - 1) : 0) + Kept;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Depth = bug("deep") ? 100000 : 10, Total = 0;
#pragma omp target teams num_teams(104) thread_limit(1024) map(Total)
#pragma omp parallel num_threads(1024)
  if (omp_get_team_num() == 0 && omp_get_thread_num() == 900)
    Total = walk(Depth);
  EXPECT_EQ(Total, 55);
}
