// Each part of the simulated driver, on three GPUs under AMD's HSA runtime and
// the host's ASan.
// RUN: %clang -g -O1 -fopenmp --offload-arch=gfx90a,gfx942,gfx1100 \
// RUN:   -fsanitize=address -I%S/../support %s -o %t
// DEFINE: %{gpu} =
// DEFINE: %{run} = %rocm-sim --devices 2 --arch %{gpu} -- %t
// DEFINE: %{check} = %{run} 2>&1 | count 0 && \
// DEFINE:   env HSA_ENABLE_SDMA=0 %{run} 2>&1 | count 0 && \
// DEFINE:   %fails %{run} overrun 2>&1 | FileCheck %s --check-prefix=OVERFLOW && \
// DEFINE:   %fails %{run} trap 2>&1 | FileCheck %s --check-prefix=TRAP && \
// DEFINE:   %fails %{run} fault 2>&1 | FileCheck %s --check-prefix=FAULT
// REDEFINE: %{gpu} = gfx90a
// RUN: %{check}
// REDEFINE: %{gpu} = gfx942 --large-bar --pcie-atomics
// RUN: %{check}
// REDEFINE: %{gpu} = gfx1100
// RUN: %{check}
// RUN: env HSA_ENABLE_INTERRUPT=0 HSA_USE_SVM=0 %{run} 2>&1 | count 0
//
// Kernels are known by name, though the driver is told of none.
// RUN: %rocm-sim --devices 2 --stats %t.json -- %t
// RUN: FileCheck %s --check-prefix=STATS < %t.json
// STATS: "name": "__omp_offloading_{{.*}}_useLargeStack_l

#include "Test.h"

#include <pthread.h>
#include <stdint.h>

/// Large enough that libomptarget locks the host's pages to copy them.
enum { Count = 300000, Bytes = Count * sizeof(int) };

static void copyAround(void) {
  int Host = omp_get_initial_device(), *Values = iota(Count);
  char *First = omp_target_alloc(Bytes, 0),
       *Second = omp_target_alloc(Bytes, 0);
  char *Peer = omp_target_alloc(Bytes, 1);
  omp_target_memcpy(First, Values, Bytes, 0, 0, 0, Host);
  omp_target_memcpy(Second, First, Bytes, 0, 0, 0, 0);
  omp_target_memcpy(Second, First, 1001, 1, 2, 0, 0);
  omp_target_memcpy(Peer, Second, Bytes, 0, 0, 1, 0);
  char *Result = malloc(Bytes);
  omp_target_memcpy(Result, Peer, Bytes, 0, 0, Host, 1);
  memmove((char *)Values + 1, (char *)Values + 2, 1001);
  EXPECT_EQ(memcmp(Result, Values, Bytes), 0);
  omp_target_free(First, 0);
  omp_target_free(Second, 0);
  omp_target_free(Peer, 1);
  free(Result);
  free(Values);
}

/// ROCr lends so much scratch memory for one dispatch at a time.
static void useLargeStack(int Device) {
  int Last = 0, Index = opaque(1999);
#pragma omp target map(from : Last) device(Device)
  {
    volatile int Stack[2000];
    Stack[Index] = Index;
    Last = Stack[Index];
  }
  EXPECT_EQ(Last, 1999);
}

static void *launchMany(void *Number) {
  int Device = (intptr_t)Number % 2, *Values = iota(100);
  for (int Round = 0; Round < 10; ++Round) {
    int Length = 100 + bug("overrun");
#pragma omp target parallel for map(Values[ : 100]) device(Device)
    for (int I = 0; I < Length; ++I)
      // OVERFLOW: ERROR: AddressSanitizer: heap-buffer-overflow
      // OVERFLOW: #0 {{.*}}openmp.c:[[@LINE+1]]
      Values[I] += 1;
    useLargeStack(Device);
  }
  EXPECT_EQ(Values[99], 109);
  free(Values);
  return NULL;
}

#pragma omp declare target
__attribute__((no_sanitize("address"), noinline)) static void
failUnchecked(int Traps, volatile int *Address) {
  // TRAP: ERROR: AddressSanitizer: trap on amdgpu device 1
  if (Traps)
    __builtin_trap();
  // FAULT: ERROR: AddressSanitizer: {{.*}} on amdgpu device 1
  // FAULT: 0x{{0*}}12345000
  *Address = 1;
}
#pragma omp end declare target

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  EXPECT_EQ(omp_get_num_devices(), 2);
  if (bug("trap") || bug("fault")) {
    int Traps = bug("trap");
#pragma omp target device(1)
    failUnchecked(Traps, (int *)0x12345678);
  }

  pthread_t Threads[4];
  for (intptr_t I = 0; I < 4; ++I)
    pthread_create(&Threads[I], NULL, launchMany, (void *)I);
  for (int I = 0; I < 4; ++I)
    pthread_join(Threads[I], NULL);
  copyAround();
}
