// Teams of a grid of several dimensions are told apart, also when their LDS
// lives in global memory.
// REQUIRES: llvm-22
// LEVELS: -O2
// RUN: %build -fsanitize-address-gpu-lds=global && %run
// RUN: %fails %run overflow 2>&1 | FileCheck %s
// CHECK: shared-buffer-overflow
// CHECK: by team 5 thread 7

#include <omp.h>
#include <ompx.h>

int Tile[8];
#pragma omp allocate(Tile) allocator(omp_pteam_mem_alloc)
#pragma omp declare target(Tile)

int main(int Argc, char **Argv) {
  int Sums[6] = {0};
#pragma omp target teams ompx_bare num_teams(2, 3) thread_limit(4, 2) map(Sums)
  {
    int Team = ompx_block_id_x() + 2 * ompx_block_id_y();
    int Thread = ompx_thread_id_x() + 4 * ompx_thread_id_y();
    Tile[Thread + (Team == 5) * (Argc - 1)] = Team;
    ompx_sync_block_acq_rel();
    for (int I = 0; I < 8 && !Thread; ++I)
      Sums[Team] += Tile[I];
  }
  for (int Team = 0; Team < 6; ++Team)
    if (Sums[Team] != 8 * Team)
      return 2;
}
