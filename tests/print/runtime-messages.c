// With -fopenmp-target-debug the device runtime prints, though the program does
// not.
//
// RUN: %build_plain -fopenmp-target-debug
// RUN: not --crash env LIBOMPTARGET_DEVICE_RTL_DEBUG=1 %run 2>&1 | FileCheck %s
// LEVELS: -O2

#include <ompx.h>

int main(int Count, char **Arguments) {
  // CHECK: Dim outside range!
#pragma omp target map(Count)
  Count = ompx_thread_id(Count + 3);
  return Count;
}
