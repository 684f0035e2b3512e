// A forked child ends, with its own status and log, whatever its parent is doing.
// ARCHS: gfx90a
// LEVELS: -O1
// RUN: %build_device_only
// RUN: rm -rf %t.dir && mkdir %t.dir
// RUN: env LIBOMPTARGET_ASAN=halt_on_error=0:exitcode=9:log_path=%t.dir/%%p %expect_status 9 %run > %t.out
// RUN: FileCheck %s < %t.out
// RUN: ls %t.dir | count 2
// CHECK: children ended

#include "Test.h"
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int IsDone;

static void *launch(void *Unused) {
  while (!IsDone) {
    int Data[4];
#pragma omp target map(from : Data)
    Data[0] = printf("%s", "");
  }
  return NULL;
}

/// The exit status of a child that frees \p Pointer, and then calls \p End.
static int statusOfChild(void *Pointer, void (*End)(int)) {
  int Status, Child = fork();
  if (!Child) {
    alarm(30);
    free(Pointer);
    End(3);
  }
  waitpid(Child, &Status, 0);
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : -1;
}

int main(void) {
  int Data[4], Index = opaque(4);
#pragma omp target map(from : Data)
  Data[Index] = 1;
  EXPECT_EQ(statusOfChild(NULL, exit), 3);

  void *OnDevice = omp_target_alloc(8, 0);
  pthread_t Thread;
  pthread_create(&Thread, NULL, launch, NULL);
  for (int I = 0; I < 20; ++I)
    EXPECT_EQ(statusOfChild(NULL, I % 2 ? exit : _exit), 3);
  EXPECT_EQ(statusOfChild(OnDevice, exit), 9);
  IsDone = 1;
  pthread_join(Thread, NULL);
  puts("children ended");
}
