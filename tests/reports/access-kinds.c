// Atomics and the memory functions are checked, and no bad access is performed.
// RUN: %build
// RUN: %run | FileCheck %s --check-prefix=GOOD
// RUN: env LIBOMPTARGET_ASAN=halt_on_error=0 %fails %run all >%t.out 2>%t.err
// RUN: FileCheck %s --input-file=%t.err --implicit-check-not=ERROR
// RUN: FileCheck %s --input-file=%t.out --check-prefix=REFUSED

#include "Test.h"

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int A[16] = {0}, B[16] = {0}, Loaded = -1, Extra = bug("all");
  size_t Size = sizeof(A) + Extra;
  A[15] = 5;
#pragma omp target map(A, B, Loaded)
  {
    Loaded = A[15 + Extra];
    // CHECK: ERROR: AddressSanitizer: heap-buffer-overflow
    // CHECK-NEXT: READ of size 4
    // CHECK-NEXT: #0 {{.*}}.c:[[#@LINE-3]]:
#pragma omp atomic
    A[15 + Extra] += 2;
    // CHECK: ERROR: AddressSanitizer: heap-buffer-overflow
    // CHECK-NEXT: WRITE of size 4
    // CHECK-NEXT: #0 {{.*}}.c:[[#@LINE-3]]:
    __sync_bool_compare_and_swap(&A[15 + Extra], 7, 9);
    // CHECK: ERROR: AddressSanitizer: heap-buffer-overflow
    // CHECK-NEXT: WRITE of size 4
    // CHECK-NEXT: #0 {{.*}}.c:[[#@LINE-3]]:
    memset(B, 1, Size);
    // CHECK: ERROR: AddressSanitizer: heap-buffer-overflow
    // CHECK-NEXT: WRITE of size 65
    // CHECK-NEXT: #0 {{.*}}.c:[[#@LINE-3]]:
    // CHECK: 0 bytes after the 64-byte device copy of 'B'
    memcpy(B + 2, A + 14, 8 + Extra);
    // CHECK: ERROR: AddressSanitizer: heap-buffer-overflow
    // CHECK-NEXT: READ of size 9
    // CHECK-NEXT: #0 {{.*}}.c:[[#@LINE-3]]:
    memmove(A + 1, A, Size - 4);
    // CHECK: ERROR: AddressSanitizer: heap-buffer-overflow
    // CHECK-NEXT: WRITE of size 61
    // CHECK-NEXT: #0 {{.*}}.c:[[#@LINE-3]]:
  }
  printf("%d %d %x %d\n", Loaded, A[15], B[0], B[3]);
  // GOOD: 5 0 1010101 9
  // REFUSED: 0 5 0 0
}
