// Keeps as many heap blocks alive as its argument says, and prints the CPU
// nanoseconds that this thread then spends on a malloc and free, and on a
// launch.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#pragma omp requires unified_shared_memory

static char *volatile Latest;
static char *Small, *Large;

/// From 64 bytes to 2 KiB, so that some become hints.
static void allocate(long Number) { Latest = malloc(64 << Number % 6); }

static void allocateAndFree(long Number) {
  allocate(Number);
  free(Latest);
}

static void launch(long Number) {
  char *A = Small, *B = Large;
#pragma omp target
  A[0] = B[0] = 1;
}

static void repeat(void (*Step)(long), long Times) {
  struct timespec Start, End;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Start);
  for (long I = 0; I < Times; ++I)
    Step(I);
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &End);
  long Seconds = End.tv_sec - Start.tv_sec;
  printf("%ld\n", (Seconds * 1000000000 + End.tv_nsec - Start.tv_nsec) / Times);
}

int main(int Argc, char **Argv) {
  if (Argc != 2)
    return 2;
  Small = malloc(64);
  Large = malloc(256 << 20);
  for (long I = 0; I < atol(Argv[1]); ++I)
    allocate(I);
  launch(0);
  repeat(allocateAndFree, 20000);
  repeat(launch, 500);
  return 0;
}
