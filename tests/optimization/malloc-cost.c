// A wave's malloc costs the same however many threads and teams allocate with it,
// from new memory and from freed memory alike.
// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build
// RUN: %python %inputs/flat_cost.py %amdgpu-sim %t
//
// Lanes that overrun the end of the heap together do not spoil what is left.
// RUN: env LIBOMPTARGET_HEAP_SIZE=1000000 LIBOMPTARGET_ASAN=0 %run

#include "Test.h"
#include <omp.h>
#include <stdlib.h>

#pragma omp declare target
static void *volatile Kept[1 << 13];
#pragma omp end declare target

static void allocate(int Teams, int Threads, size_t Size) {
#pragma omp target teams num_teams(Teams) thread_limit(Threads)
#pragma omp parallel num_threads(Threads)
  Kept[omp_get_team_num() * Threads + omp_get_thread_num()] = malloc(Size);
}

/// Frees enough to fill the quarantine and to serve every thread.
static void churn(size_t Size) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < 1 << 13; ++I)
    Kept[I] = malloc(Size);
#pragma omp target teams distribute parallel for
  for (int I = 0; I < 1 << 13; ++I)
    free(Kept[I]);
}

int main(int Argc, char **Argv) {
  if (Argc == 1) {
    int Large = 0, Small = 0;
#pragma omp target parallel num_threads(64) reduction(+ : Large)
    Large += (Kept[omp_get_thread_num()] = malloc(700000)) != NULL;
#pragma omp target parallel num_threads(64) reduction(+ : Small)
    Small += (Kept[omp_get_thread_num()] = malloc(100)) != NULL;
    EXPECT_EQ(Large, 2);
    EXPECT_EQ(Small, 64);
    return 0;
  }
  size_t Size = 4096;
  if (Argv[3][0] == 'r')
    churn(Size);
  allocate(atoi(Argv[1]), atoi(Argv[2]), Size);
}
