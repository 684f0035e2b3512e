// Output arrives while a kernel runs. This one runs until the host has read its
// message back from a pipe.
//
// RUN: %build_plain && %run 2>&1 | FileCheck %s
// LEVELS: -O2

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static int Pipe[2];

static void *echo(void *Flag) {
  char Text[64];
  fprintf(stderr, "heard: %.*s", (int)read(Pipe[0], Text, sizeof(Text)), Text);
  __atomic_store_n((int *)Flag, 1, __ATOMIC_RELEASE);
  return NULL;
}

int main(void) {
  int *IsHeard = omp_alloc(sizeof(int), llvm_omp_target_shared_mem_alloc);
  *IsHeard = 0;
  pthread_t Listener;
  if (pipe(Pipe) || dup2(Pipe[1], STDOUT_FILENO) < 0 ||
      pthread_create(&Listener, NULL, echo, IsHeard))
    return 1;

#pragma omp target is_device_ptr(IsHeard)
  {
    // CHECK: heard: still running
    printf("still running\n");
    while (!__atomic_load_n(IsHeard, __ATOMIC_ACQUIRE))
      ;
  }
  return pthread_join(Listener, NULL);
}
