// Every call is either printed or counted as lost, and the buffer recovers.
//
// RUN: %build_plain
// RUN: env LIBOMPTARGET_PRINTF_BUFFER_SIZE=256 %run > %t.out 2> %t.err
// RUN: grep -c '^line [0-9]*$' %t.out > %t.count
// RUN: cat %t.count %t.err %t.out | FileCheck %s
// RUN: not --crash env LIBOMPTARGET_PRINTF_BUFFER_SIZE=256 %run trap 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TRAP
// RUN: not --crash env LIBOMPTARGET_PRINTF_BUFFER_SIZE=1M %run 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD
// LEVELS: -O2

// CHECK: [[#PRINTED:]]
// CHECK-NEXT: lost 1 printf calls of amdgpu device 0: the buffer was full; raise LIBOMPTARGET_PRINTF_BUFFER_SIZE
// CHECK-NEXT: lost [[#1000 - PRINTED]] printf calls
// CHECK: [[#1000 - PRINTED]] returned -1
// CHECK-NEXT: room again

// TRAP: lost at least 1 printf calls
// BAD: LIBOMPTARGET_PRINTF_BUFFER_SIZE must be a number of bytes from 256 to 1073741824, not '1M'

#include <stdio.h>
#include <string.h>

int main(int Count, char **Arguments) {
  char Long[300] = {0};
  memset(Long, 'x', sizeof(Long) - 1);
#pragma omp target map(to : Long)
  {
    printf("%s\n", Long);
    if (Count > 1)
      __builtin_trap();
  }

  int Failed = 0;
#pragma omp target teams distribute parallel for reduction(+ : Failed)
  for (int I = 0; I < 1000; ++I)
    Failed += printf("line %d\n", I) == -1;
  printf("%d returned -1\n", Failed);

#pragma omp target
  printf("room again\n");
}
