// The device runtime sets up and ends a dynamic schedule with races between
// waves. With the default seed, they must go the way that it relies on.
//
// RUN: %clang -fopenmp --offload-arch=gfx90a -O0 %s -o %t
// RUN: %amdgpu-sim %t | FileCheck %s
// RUN: %clang -fopenmp --offload-arch=gfx1100 -O2 %s -o %t
// RUN: %amdgpu-sim %t | FileCheck %s
//
// CHECK: 3998000 3998000

#include <stdio.h>

int main(void) {
  int Combined = 0, OneTeam = 0;
#pragma omp target teams distribute parallel for schedule(dynamic, 3)          \
    num_teams(5) reduction(+ : Combined)
  for (int I = 0; I < 2000; ++I)
    Combined += 2 * I;

#pragma omp target parallel for schedule(guided) reduction(+ : OneTeam)
  for (int I = 0; I < 2000; ++I)
    OneTeam += 2 * I;
  printf("%d %d\n", Combined, OneTeam);
}
