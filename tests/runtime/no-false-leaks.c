// LeakSanitizer blames a correct program for nothing that the HSA runtime holds,
// even if it exits under a running kernel.
// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %if simulator %{ %run while-running 2>&1 | count 0 %}
// RUN: %if rocr %{ env LD_LIBRARY_PATH=%rocr/lib ROCR_VISIBLE_DEVICES=-1 %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=Sanitizer %}
// CHECK: WARNING: AddressSanitizer: {{.*}}/lib/libhsa-runtime64.so.1 sees no GPU

#include <pthread.h>
#include <stddef.h>

void *llvm_omp_target_alloc_host(size_t Size, int Device);

static void *spin(void *Flag) {
  int *HasStarted = Flag;
#pragma omp target is_device_ptr(HasStarted)
  for (;;)
    __atomic_store_n(HasStarted, 1, __ATOMIC_RELEASE);
}

int main(int Argc, char **Argv) {
  int Status = 1;
#pragma omp target map(from : Status)
  Status = 0;

  if (Argc > 1) {
    int *HasStarted = llvm_omp_target_alloc_host(sizeof(int), 0);
    *HasStarted = 0;
    pthread_t Thread;
    pthread_create(&Thread, NULL, spin, HasStarted);
    while (!__atomic_load_n(HasStarted, __ATOMIC_ACQUIRE))
      continue;
  }
  return Status;
}
