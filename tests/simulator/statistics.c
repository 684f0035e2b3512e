// RUN: %stock_openmp --offload-arch=gfx90a -fopenmp-extensions %s -o %t
// DEFINE: %{check} = FileCheck %s -DMEGABYTES=%if llvm-19 %{4831%} %else %{4294%}
// RUN: %amdgpu-sim --stats %t.json %t && %{check} < %t.json
//
// A stream is written once, and what the program printed to it is kept.
// RUN: %amdgpu-sim --stats /dev/stdout %t > %t.out
// RUN: %{check} --check-prefixes=OUTPUT,CHECK < %t.out
//
// The counts are there however the program ends, even with a kernel running.
// RUN: %amdgpu-sim --stats %t.json %t exit
// RUN: FileCheck %s --check-prefix=HUNG < %t.json
// RUN: %amdgpu-sim --stats %t.json %t _exit
// RUN: FileCheck %s --check-prefix=HUNG < %t.json
//
// Each of 2 launches has 3 teams of 2 waves, and each wave stores once.
// OUTPUT:     stored
// CHECK:      "instructions": [[#TOTAL:]],
// CHECK-NEXT: "kernels": [
// CHECK-NEXT: {
// CHECK-NEXT:   "instructions": [[#TOTAL]],
// CHECK-NEXT:   "launches": 2,
// CHECK-NEXT:   "memory_ops": 12,
// CHECK-NEXT:   "name": "__omp_offloading_{{.*}}_store_l{{[0-9]+}}"
// CHECK-NEXT: }
// CHECK-NEXT: ],
// CHECK-NEXT: "memory_ops": 12,
//
// The buffer's 4 GiB, a few pages, and with LLVM 19 a device heap of 512 MiB.
// CHECK-NEXT: "peak_device_bytes": [[MEGABYTES]]{{[0-9]{6}$}}
// CHECK-NOT:  "instructions"
//
// HUNG:      "launches": 1,
// HUNG-NEXT: "memory_ops":
// HUNG-NEXT: "name": "__omp_offloading_{{.*}}_hang_l{{[0-9]+}}"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void *llvm_omp_target_alloc_host(size_t Size, int Device);

static void store(int *Buffer) {
#pragma omp target teams ompx_bare num_teams(3) thread_limit(128)              \
    is_device_ptr(Buffer)
  *Buffer = 1;
}

static void *hang(void *Memory) {
  volatile int *Started = Memory;
#pragma omp target is_device_ptr(Started)
  for (;;)
    *Started = 1;
  return NULL;
}

int main(int Argc, char **Argv) {
  int *Buffer = omp_target_alloc(4UL << 30, 0);
  store(Buffer);
  store(Buffer);
  omp_target_free(Buffer, 0);
  puts("stored");
  fflush(stdout);
  if (Argc == 1)
    return 0;

  int *Started = llvm_omp_target_alloc_host(sizeof(int), 0);
  *Started = 0;
  pthread_t Thread;
  pthread_create(&Thread, NULL, hang, Started);
  while (!__atomic_load_n(Started, __ATOMIC_ACQUIRE))
    ;
  (Argv[1][0] == '_' ? _exit : exit)(0);
}
