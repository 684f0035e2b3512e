// What no check foresees still names the directive or the running regions.
// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build_device_only
// RUN: %run 2>&1 | count 0
// RUN: %fails %run null 2>&1 | FileCheck %s --check-prefixes=NULL,UNCHECKED
// RUN: env LIBOMPTARGET_ASAN=kernels=main %fails %run trap 2>&1 | FileCheck %s --check-prefixes=TRAP,UNCHECKED
// RUN: %fails %amdgpu-sim --devices 2 -- %t second 2>&1 | FileCheck %s --check-prefixes=SECOND,UNCHECKED
// RUN: %fails %run two 2>&1 | FileCheck %s --check-prefix=TWO
// RUN: %fails %run unmapped 2>&1 | FileCheck %s --check-prefix=UNMAPPED
// RUN: %fails %run device 2>&1 | FileCheck %s --check-prefix=DEVICE
// RUN: %fails %run huge 2>&1 | FileCheck %s --check-prefix=HUGE

// What has been reported is not reported again as libomptarget's failure.
// DEFINE: %{go_on} = env LIBOMPTARGET_ASAN=halt_on_error=0:exitcode=9 %expect_status 9 %run
// RUN: %{go_on} huge 2>&1 | FileCheck %s --check-prefix=HUGE --implicit-check-not=SUMMARY
// RUN: %{go_on} trap 2>&1 | grep SUMMARY | count 1

#include "Test.h"
#include <pthread.h>
#include <unistd.h>

__attribute__((no_sanitize("address"), noinline)) static void
storeUnchecked(volatile int *Pointer) {
  *Pointer = 1;
}

// NULL: ERROR: AddressSanitizer: null-dereference on amdgpu device 0
// TRAP: ERROR: AddressSanitizer: trap on amdgpu device 0
// SECOND: ERROR: AddressSanitizer: unmapped-access on amdgpu device 1
// SECOND-NEXT: ACCESS at 0x40000000 by a kernel
static void fail(long Address, int Traps, int Device) {
  // UNCHECKED: HINT: no check saw this
  // UNCHECKED: SUMMARY: {{.*}}.c:[[#@LINE+2]]:{{[0-9]+}} in fail
  // TWO-DAG: in fail {{.*}}.c:[[#@LINE+1]]:
#pragma omp target device(Device)
  {
    if (Traps)
      __builtin_trap();
    if (Address)
      storeUnchecked((int *)Address);
  }
}

static void *spin(void *Pinned) {
  volatile int *Flag = Pinned;
  // TWO-DAG: in spin {{.*}}.c:[[#@LINE+1]]:
#pragma omp target is_device_ptr(Flag)
  for (;;)
    *Flag = 1;
  return NULL;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  volatile int *Started =
      omp_alloc(sizeof(int), llvm_omp_target_host_mem_alloc);
  *Started = !bug("two");
  pthread_t Thread;
  if (bug("two"))
    pthread_create(&Thread, NULL, spin, (void *)Started);
  while (!*Started)
    usleep(1000);
  fail(bug("second") ? 1 << 30 : 8 * (bug("null") || bug("two")), bug("trap"),
       bug("second"));

  char *Data = (char *)iota(1);
  // UNMAPPED: frame #0 is the only target region that was running
  // UNMAPPED-NEXT: it may come from 'Data', which had no device copy
  if (bug("unmapped")) {
#pragma omp target
    storeUnchecked((int *)Data);
  }

  // DEVICE: ERROR: AddressSanitizer: offload-error on amdgpu device 7
  // DEVICE: '7' out of range
  // DEVICE: SUMMARY: {{.*}}.c:[[#@LINE+1]]:
#pragma omp target update to(Data[0 : 1]) device(7 * bug("device"))

  long Size = 1L << 40 * bug("huge");
  // HUGE: MAP of size 1099511627776 by thread T0, which is mapping 'Data[0:Size]'
  // HUGE: SUMMARY: AddressSanitizer: out-of-memory {{.*}}.c:[[#@LINE+1]]:
#pragma omp target enter data map(to : Data[0 : Size])
}
