// REQUIRES: two-gpus
// LEVELS: -O0 -O2
// DEFINE: %{run} = %amdgpu-sim --devices 2 -- %t
// RUN: %build
// RUN: %{run} 2>&1 | count 0
// RUN: %fails %{run} map 2>&1 | FileCheck %s --check-prefix=MAP
// RUN: %fails %{run} update 2>&1 | FileCheck %s --check-prefix=UPDATE
// RUN: %fails %{run} exit 2>&1 | FileCheck %s --check-prefix=EXIT
// RUN: %fails %{run} memcpy 2>&1 | FileCheck %s --check-prefix=MEMCPY
// RUN: %fails %{run} rect 2>&1 | FileCheck %s --check-prefix=RECT
// RUN: %fails %{run} async 2>&1 | FileCheck %s --check-prefix=ASYNC
// RUN: %fails %{run} peer 2>&1 | FileCheck %s --check-prefix=PEER
// RUN: %fails %{run} device-freed 2>&1 | FileCheck %s --check-prefix=DEVICE
// RUN: %fails %{run} host-freed 2>&1 | FileCheck %s --check-prefix=HOST

#include "Test.h"

static int copy(void *To, const void *From, size_t Size, int ToDevice,
                int FromDevice) {
  return omp_target_memcpy(To, From, Size, 0, 0, ToDevice, FromDevice);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Host = omp_get_initial_device(), *A = iota(100);
  int N = 100 + bug("map");
#pragma omp target data map(to : A[0 : N])
  // MAP: READ of size 404 at {{.*}} on the host by thread T0, which is copying 'A[0:N]'
  // MAP: is 0 bytes after the 400-byte host heap region
  // MAP: SUMMARY: AddressSanitizer: transfer-overflow {{.*}}.c:[[#@LINE-3]]:
  N = 50;

#pragma omp target enter data map(to : A[0 : 50])
  N += bug("update");
#pragma omp target update to(A[0 : N])
  // UPDATE: WRITE of size 204 at {{.*}} on the device by thread T0, which is copying 'A[0:N]'
  // UPDATE: is 0 bytes after the 200-byte device copy of 'A[0:50]'
  // UPDATE: SUMMARY: AddressSanitizer: transfer-overflow {{.*}}.c:[[#@LINE-3]]:
  N += bug("exit");
#pragma omp target exit data map(from : A[0 : N])
  // EXIT: READ of size 204
  // EXIT: SUMMARY: AddressSanitizer: transfer-overflow {{.*}}.c:[[#@LINE-2]]:

  int *First = omp_target_alloc(64, 0), *Second = omp_target_alloc(60, 1);
  copy(First, A, 64 + bug("memcpy"), 0, Host);
  // MEMCPY: #1 {{.*}} in main {{.*}}.c:[[#@LINE-1]]:
  // MEMCPY: is 0 bytes after the 64-byte region from omp_target_alloc
  // MEMCPY: SUMMARY: AddressSanitizer: transfer-overflow
  size_t Volume[] = {4, 4}, Offsets[] = {0, 0}, Shape[] = {4, 4 + bug("rect")};
  omp_target_memcpy_rect(First, A, 4, 2, Volume, Offsets, Offsets, Shape, Shape,
                         0, Host);
  // RECT: SUMMARY: AddressSanitizer: transfer-overflow {{.*}}.c:[[#@LINE-2]]:
  omp_target_memcpy_async(First, A, 64, bug("async"), 0, 0, Host, 0, NULL);
  // ASYNC: SUMMARY: AddressSanitizer: transfer-overflow {{.*}}.c:[[#@LINE-1]]:
#pragma omp taskwait
  copy(Second, First, 60 + bug("peer"), 1, 0);
  // PEER: is 0 bytes after the 60-byte region from omp_target_alloc
  // PEER: SUMMARY: AddressSanitizer: transfer-overflow
  copy(A + 50, Second, 60, Host, 1);
  EXPECT_EQ(A[64], 14);

  omp_target_free(Second, 1);
  if (bug("device-freed"))
    copy(A, Second, 4, Host, 1);
  // DEVICE: ERROR: AddressSanitizer: heap-use-after-free on amdgpu device 1
  free(A);
  if (bug("host-freed"))
    copy(First, A, 4, 0, Host);
  // HOST: ERROR: AddressSanitizer: heap-use-after-free
  // HOST: is 0 bytes inside the 400-byte host heap region
  // HOST-NEXT: freed by thread T0 here:
}
