// UBSan checks the host, and stays out of device code.
// LEVELS: -O1

// RUN: %build -Werror -fsanitize=undefined
// RUN: %run 2>&1 | count 0
// RUN: %run host 2>&1 | FileCheck %s --check-prefix=HOST
// RUN: %run device 2>&1 | count 0
// RUN: %fails %run overflow 2>&1 | FileCheck %s --check-prefix=ASAN

// Also where the device has no checks.
// RUN: %build_plain -Werror -fsanitize=undefined
// RUN: %run host 2>&1 | FileCheck %s --check-prefix=HOST

#include "Test.h"
#include <limits.h>

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Values[4] = {INT_MAX, INT_MAX};
  int Increment = bug("device"), Index = 1 + bug("overflow");
#pragma omp target map(Values[0 : 2])
  // ASAN: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE+1]]:
  Values[Index] += Increment;
  // HOST: .c:[[#@LINE+1]]:{{.*}} runtime error: signed integer overflow
  Values[0] += bug("host");
}
