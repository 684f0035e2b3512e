// LLVM keeps in LDS a private array that does not fit registers. With checks it
// still does, unless the kernel has dynamic LDS there.
//
// REQUIRES: llvm-22
// ARCHS: gfx1100
// LEVELS: -O2
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: %build -Wl,--save-temps
// RUN: llvm-readelf --notes *.img | FileCheck %s --check-prefix=LDS
// RUN: %run
// RUN: %fails %run 5 2>&1 | FileCheck %s
// RUN: %build -DDYNAMIC
// RUN: %run

// LDS: .private_segment_fixed_size: 0

#include "Test.h"

enum { Threads = 64, Order = 4 };

int main(int Argc, char **Argv) {
  int Rows = opaque(Argc > 1 ? atoi(Argv[1]) : Order), Out[Threads];
#pragma omp target teams distribute parallel for map(from : Out)               \
    thread_limit(Threads) ompx_dyn_cgroup_mem(Threads * sizeof(int))
  for (int I = 0; I < Threads; ++I) {
    int Matrix[Order][Order], Sum = 0;
#ifdef DYNAMIC
    volatile int *Dynamic = llvm_omp_target_dynamic_shared_alloc();
    Dynamic[omp_get_thread_num()] = 0;
#endif
    for (int Row = 0; Row < Rows; ++Row)
      for (int Column = 0; Column < Rows; ++Column)
        // CHECK: stack-buffer-overflow {{.*}}arrays-in-lds.c:[[@LINE+1]]
        Matrix[Row][Column] = I + Column;
    for (int Row = 0; Row < Rows; ++Row)
      Sum += Matrix[Row][(Row + I) % Order];
#ifdef DYNAMIC
    Sum += Dynamic[omp_get_thread_num()];
#endif
    Out[I] = Sum;
  }
  for (int I = 0; I < Threads; ++I)
    EXPECT_EQ(Out[I], Order * I + 6);
}
