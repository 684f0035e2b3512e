// The shadow stays right while 16 threads map, launch and free on two devices.
// REQUIRES: two-gpus
// RUN: %build
// RUN: %amdgpu-sim --devices 2 -- %t 2>&1 | count 0
// RUN: env LIBOMPTARGET_ASAN=quarantine_size_mb=0 %amdgpu-sim --devices 2 -- %t 2>&1 | count 0
// Each site is reported once and whole, however many threads reach it.
// RUN: env LIBOMPTARGET_ASAN=halt_on_error=0 %fails %amdgpu-sim --devices 2 -- %t overflow 2>&1 | FileCheck %s --implicit-check-not=AddressSanitizer
// CHECK: ERROR: AddressSanitizer: heap-buffer-overflow
// CHECK: is 0 bytes after the {{.*}} device copy of 'A[0:N]'
// CHECK: SUMMARY: AddressSanitizer: heap-buffer-overflow
// CHECK-NEXT: AddressSanitizer: {{.*}} happened 64 times in all

#include "Test.h"

static void work(int Device, int N, int Extra) {
  int *A = iota(N), Sum = 0;
#pragma omp target enter data map(to : A[0 : N]) device(Device)                \
    nowait depend(out : A)
#pragma omp target teams distribute parallel for device(Device) nowait depend( \
        inout : A)
  for (int I = 0; I < N + Extra; ++I)
    A[I] = 2 * I;
#pragma omp target exit data map(from : A[0 : N]) device(Device)               \
    nowait depend(inout : A)
#pragma omp taskwait
  EXPECT_EQ(A[N - 1], 2 * (N - 1));
#pragma omp target map(to : A[0 : N]) map(Sum) device(Device)
  Sum = A[0] + A[N - 1];
  EXPECT_EQ(Sum, 2 * (N - 1));
  free(A);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
#pragma omp parallel for num_threads(16)
  for (int I = 0; I < 64; ++I)
    work(I % 2, 10 + 37 * I, bug("overflow"));
}
