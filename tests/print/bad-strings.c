// A string that may not be read is reported at the printf, which prints
// nothing.
//
// RUN: %build
// RUN: %fails env LIBOMPTARGET_ASAN=halt_on_error=0 %run > %t.out 2> %t.err
// RUN: FileCheck %s < %t.err
// RUN: FileCheck %s --check-prefix=OUT --implicit-check-not=bad < %t.out
// LEVELS: -O0 -O2

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  char Unterminated[] = {'a', 'b', 'c'};
  const char *OnHost = "host";

  // CHECK: ERROR: AddressSanitizer: heap-buffer-overflow
  // CHECK: READ of size 1
  // CHECK: 0 bytes after the 3-byte device copy of 'Unterminated
  // CHECK: SUMMARY: {{.*}}bad-strings.c:[[@LINE+2]]
#pragma omp target map(to : Unterminated)
  printf("bad %d %s %s\n", 1, "fine", Unterminated);

  // CHECK: SUMMARY: {{.*}} unmapped-access {{.*}}bad-strings.c:[[@LINE+2]]
#pragma omp target
  printf("bad %s\n", OnHost);

  // CHECK: SUMMARY: {{.*}} unmapped-access {{.*}}bad-strings.c:[[@LINE+2]]
#pragma omp target
  printf(OnHost, 1);

#pragma omp target
  {
    char *Freed = malloc(1);
    *Freed = 0;
    free(Freed);
    // CHECK: SUMMARY: {{.*}} heap-use-after-free {{.*}}strings.c:[[@LINE+1]]
    printf("bad %s\n", Freed);
    // OUT: goes on
    printf("goes on\n");
  }
}
