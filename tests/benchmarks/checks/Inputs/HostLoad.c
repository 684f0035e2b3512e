// Gives the host side work to measure. Its arguments are one of:
//
//   hold COUNT SIZE
//     Maps that many buffers, and launches a kernel.
//   repeat TIMES LIVE SIZE STEP...
//     Takes each step that often, on buffers of that size, while LIVE others
//     stay mapped. Prints the CPU nanoseconds that this thread spent on a step.

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static long Size;
static char *Resident, *First, *Second;

/// Aligned as malloc aligns, and untouched, so that it costs the host nothing.
static char *allocate(long Bytes) { return (char *)malloc(Bytes + 16); }

static void hold(long Count, long Bytes) {
  char *All = allocate(Count * Bytes);
  for (long I = 0; I < Count; ++I) {
#pragma omp target enter data map(alloc : All[I * Bytes : Bytes])
  }
}

static void launch(void) {
  char *A = Resident;
#pragma omp target
  A[0] = 1;
}

static void map(void) {
  char *A = First;
#pragma omp target data map(alloc : A[0 : Size])
  A[0] = 1;
}

static void region(void) {
  char *A = First, *B = Second;
#pragma omp target map(alloc : A[0 : Size], B[0 : Size])
  A[0] = B[0] = 1;
}

static void copy(void) {
  int Device = omp_get_default_device();
  omp_target_memcpy(omp_get_mapped_ptr(Resident, Device), First, 1, 0, 0,
                    Device, omp_get_initial_device());
}

static long nanoseconds(void) {
  struct timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec * 1000000000 + Now.tv_nsec;
}

static void repeat(void (*Step)(void), long Times) {
  long Start = nanoseconds();
  for (long I = 0; I < Times; ++I)
    Step();
  printf("%ld\n", (nanoseconds() - Start) / Times);
}

int main(int Argc, char **Argv) {
  char *A = Resident = allocate(64);
#pragma omp target enter data map(alloc : A[0 : 64])
  if (Argc == 4 && !strcmp(Argv[1], "hold")) {
    hold(atol(Argv[2]), atol(Argv[3]));
    launch();
    return 0;
  }
  if (Argc < 6 || strcmp(Argv[1], "repeat") != 0)
    return 2;

  hold(atol(Argv[3]), 64);
  Size = atol(Argv[4]);
  First = allocate(Size);
  Second = allocate(Size);
  launch();
  const char *Names[] = {"launch", "map", "region", "copy"};
  void (*Steps[])(void) = {launch, map, region, copy};
  for (char **Name = Argv + 5; *Name; ++Name)
    for (int I = 0; I < 4; ++I)
      if (!strcmp(*Name, Names[I]))
        repeat(Steps[I], atol(Argv[2]));
  return 0;
}
