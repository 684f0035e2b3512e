// A kernel with no room for redzones still builds, and is still checked.
// LEVELS: -O0 -O2
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run overflow 2>&1 | FileCheck %s
// RUN: %build -fsanitize-address-gpu-lds=inplace
// RUN: %run 2>&1 | count 0
// RUN: %fails %run overflow 2>&1 | FileCheck %s

#include "Test.h"
#include <ompx.h>

enum { Count = 64 * 1024 / sizeof(int) };

#pragma omp begin declare target
__attribute__((loader_uninitialized)) static int Whole[Count];
#pragma omp allocate(Whole) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Out[3], Shift = bug("overflow");
#pragma omp target teams ompx_bare num_teams(3) thread_limit(128) map(Out)
  {
    Whole[Count - 1 - ompx_thread_id_x() + Shift] =
        1000 * ompx_block_id_x() + ompx_thread_id_x();
    // CHECK: is 0 bytes after the 65536-byte team-shared variable 'Whole'
    // CHECK: SUMMARY: AddressSanitizer: shared-buffer-overflow
    ompx_sync_block_acq_rel();
    if (ompx_thread_id_x() == 0)
      Out[ompx_block_id_x()] = Whole[Count - 128];
  }
  EXPECT_EQ(Out[0], 127);
  EXPECT_EQ(Out[2], 2127);
}
