// With one thread, the seed decides the order in which waves run.
//
// RUN: %stock_openmp --offload-arch=gfx1100 %s -o %t
// RUN: %amdgpu-sim --threads 1 --seed 1 %t > %t.first
// RUN: %amdgpu-sim --threads 1 --seed 1 %t > %t.again
// RUN: %amdgpu-sim --threads 1 --seed 2 %t > %t.other
// RUN: diff %t.first %t.again
// RUN: not diff %t.first %t.other
// RUN: FileCheck %s < %t.first
//
// CHECK: waves were interleaved

#include <omp.h>
#include <stdio.h>

enum { Waves = 8, Steps = 500 };

int main(void) {
  int Order[Waves * Steps], Next = 0;
#pragma omp target parallel num_threads(Waves * 32) map(Order, Next)
  for (int Step = 0; Step < Steps && omp_get_thread_num() % 32 == 0; ++Step)
    Order[__atomic_fetch_add(&Next, 1, __ATOMIC_RELAXED)] =
        omp_get_thread_num() / 32;

  int Switches = 0;
  for (int I = 1; I < Next; ++I)
    if (Order[I] != Order[I - 1])
      Switches += printf("%d", Order[I]);
  puts(Switches >= Waves ? "\nwaves were interleaved" : "");
}
