// A GPU copies in order, so nothing can be copied while the copy back waits for
// a kernel that hangs. The report must not need to, nor wait for a thread that
// does.
// ARCHS: gfx90a
// LEVELS: -O1
// RUN: %build
// RUN: %fails %run 2>&1 | FileCheck %s
// RUN: %fails %run upload 2>&1 | FileCheck %s

#include "Test.h"
#include <pthread.h>
#include <unistd.h>

struct Holder {
  int *Pointer;
  int IsDone;
};

/// Its launch has to upload the shadow of a new buffer.
static void *launch(void *Started) {
  while (!*(volatile int *)Started)
    usleep(1000);
  usleep(100000);
  int Fresh[4];
#pragma omp target map(alloc : Fresh)
  Fresh[0] = 1;
  return NULL;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  alarm(60);
  volatile int *Started =
      omp_alloc(sizeof(int), llvm_omp_target_host_mem_alloc);
  *Started = 0;
  pthread_t Thread;
  if (bug("upload"))
    pthread_create(&Thread, NULL, launch, (void *)Started);
  // The search for this pointer would read the device.
  struct Holder H = {iota(4), 0};
#pragma omp target map(tofrom : H) is_device_ptr(Started)
  {
    *(volatile int *)H.Pointer = 1;
    // CHECK: SUMMARY: AddressSanitizer: unmapped-access {{.*}}.c:[[#@LINE-1]]:
    *Started = 1;
    while (!*(volatile int *)&H.IsDone) {
    }
  }
}
