// The heap is doubled, to make room for redzones, only if the program itself
// calls malloc. The OpenMP runtime's own use of it needs little more than in a
// plain build: 512 MiB on LLVM 19, and on 22 a few.
//
// LEVELS: -O0 -O2
// RUN: %build_device_only
// RUN: %amdgpu-sim --stats=/dev/stdout -- %t | FileCheck %s --check-prefix=RUNTIME%llvm_version
// RUN: %build_device_only -DMALLOC
// RUN: %amdgpu-sim --stats=/dev/stdout -- %t | FileCheck %s --check-prefix=PROGRAM

// From 524 to 544 MiB, from 28 to 39, and from 1,020 to 1,039.
// RUNTIME19: "peak_device_bytes": 5{{[56][0-9]{7}(,|$)}}
// RUNTIME22: "peak_device_bytes": 3{{[0-9]{7}(,|$)}}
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
