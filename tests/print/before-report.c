// What a kernel printed before its bug comes before the report, even if the
// kernel never ends.
//
// RUN: %build && %fails %run 2>&1 | FileCheck %s
// LEVELS: -O2

#include <stdio.h>

int main(int Count, char **Arguments) {
  volatile int Data[1] = {0};
#pragma omp target map(Data)
  {
    // CHECK: about to write element 1
    // CHECK: ERROR: AddressSanitizer: heap-buffer-overflow
    printf("about to write element %d\n", Count);
    Data[Count] = 1;
    while (!Data[0])
      ;
  }
}
