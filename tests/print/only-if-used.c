// Only an image that prints holds the code for it, although the device runtime
// has many messages. Either kind runs on the stock libomptarget.
//
// DEFINE: %{stock} = env LD_LIBRARY_PATH=%llvm_lib
//
// RUN: %build_plain && not grep -q -e __omptarget_asan_prints -e vprintf %t
// RUN: %{stock} ldd %t | FileCheck %s --check-prefix=STOCK -DLIB=%llvm_lib
// RUN: %{stock} %run | FileCheck %s -DRESULT=7
// RUN: %build_plain -DPRINTS && grep -q __omptarget_asan_prints %t
// RUN: %{stock} %run | FileCheck %s -DRESULT=-1
// LEVELS: -O0 -O2

// STOCK: libomptarget.so.{{[0-9.]+}} => [[LIB]]/libomptarget.so

#include <omp.h>
#include <stdio.h>

int main(void) {
  int Result = 0;
#pragma omp target parallel num_threads(1) map(Result)
#ifdef PRINTS
  Result = printf("lost\n");
#else
  Result = 7 + omp_get_thread_num();
#endif
  // CHECK-NOT: lost
  // CHECK: result [[RESULT]]
  printf("result %d\n", Result);
}
