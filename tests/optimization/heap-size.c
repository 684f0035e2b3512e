// The heap is doubled, to make room for redzones, only if the program itself
// calls malloc. The OpenMP runtime's own use of it needs little more than in a
// plain build, which has 512 MiB.
//
// LEVELS: -O0 -O2
// RUN: %build_device_only
// RUN: %amdgpu-sim --stats=/dev/stdout -- %t | FileCheck %s --check-prefix=RUNTIME
// RUN: %build_device_only -DMALLOC
// RUN: %amdgpu-sim --stats=/dev/stdout -- %t | FileCheck %s --check-prefix=PROGRAM

// From 524 to 544 MiB, and from 1,020 to 1,039.
// RUNTIME: "peak_device_bytes": 5{{[56][0-9]{7}(,|$)}}
// PROGRAM: "peak_device_bytes": 10{{[78][0-9]{7}(,|$)}}

#include "Test.h"

int main(void) {
  int Squares[100];
  void *Block = NULL;
#pragma omp target teams distribute parallel for schedule(dynamic)             \
    map(from : Squares) map(Block)
  for (int I = 0; I < 100; ++I) {
    Squares[I] = I * I;
#ifdef MALLOC
    // Nearly all that a plain build has.
    if (I == 0)
      Block = malloc(510 << 20);
#endif
  }
  EXPECT_EQ(Squares[99], 99 * 99);
  return 0;
}
