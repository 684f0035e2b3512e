// A failed assertion is printed, after all earlier output, before its trap ends
// the process.
//
// RUN: %build_plain && not --crash %run 2>&1 | FileCheck %s
// RUN: %build && not --crash %run 2>&1 | FileCheck %s

#include <assert.h>
#include <stdio.h>

int main(int Count, char **Arguments) {
  // CHECK: host
  printf("host\n");
#pragma omp target teams distribute parallel for
  for (int I = 0; I < 256; ++I) {
    // CHECK-NEXT: device
    if (I == 200)
      printf("device\n");
    // CHECK-NEXT: assert.c:[[@LINE+1]]: {{.*}}: Assertion `I != 199 + Count` failed.
    assert(I != 199 + Count);
  }
  // CHECK-NOT: survived
  printf("survived\n");
}
