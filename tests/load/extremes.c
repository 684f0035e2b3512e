// ARCHS: gfx1100
// LEVELS: -O2
// RUN: %build
// RUN: %fails %run million 2>&1 | FileCheck %s --check-prefix=MILLION
// RUN: %fails %run huge 2>&1 | FileCheck %s --check-prefix=HUGE
// RUN: %run empty 2>&1 | count 0
// RUN: env LIBOMPTARGET_ASAN=quarantine_size_mb=100000 %run exhaust
// RUN: %expect_status 5 %run exit 2>&1 | count 0
// RUN: %fails %run exit-after-bug 2>&1 | FileCheck %s --check-prefix=EXIT

#include "Test.h"

static void million(void) {
  char Byte[1];
#pragma omp target teams distribute parallel for map(Byte) num_teams(4096)     \
    thread_limit(256)
  for (int I = 0; I <= 1 << 20; ++I)
    Byte[I] = 0;
  // MILLION: by team 0 thread 1 (and {{[0-9]+}} more times)
  // MILLION: is 0 bytes after the 1-byte device copy of 'Byte'
}

static void huge(void) {
  size_t Size = (5UL << 30) + 3;
  char *Block = omp_target_alloc(Size, 0);
  for (size_t Index = Size - 1; Index <= Size; ++Index) {
#pragma omp target is_device_ptr(Block)
    Block[Index] = 1;
  }
  // HUGE: is 0 bytes after the 5368709123-byte region from omp_target_alloc
}

static void empty(void) {
  EXPECT_EQ((long)omp_target_alloc(0, 0), 0);
  omp_target_free(NULL, 0);
  int *None = iota(1), Count = opaque(0), Distinct = 0;
#pragma omp target map(None[0 : Count], Distinct)
  {
    void *First = malloc(Count), *Second = malloc(Count);
    Distinct = First != Second;
    free(First);
    free(Second);
  }
  EXPECT_EQ(Distinct, 1);
  free(None);
}

// The quarantine fills the device several times over.
static void exhaust(void) {
  for (int I = 0; I < 12; ++I) {
    void *Block = omp_target_alloc(10UL << 30, 0);
    EXPECT_EQ(Block != NULL, 1);
    omp_target_free(Block, 0);
  }
  EXPECT_EQ((long)omp_target_alloc(1UL << 44, 0), 0);
}

static void exitWithKernelInFlight(int Extra) {
  volatile int *Started =
      omp_alloc(sizeof(int), llvm_omp_target_shared_mem_alloc);
  *Started = 0;
#pragma omp target nowait is_device_ptr(Started)
  {
    Started[Extra] = 0;
    // EXIT: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE-1]]:
    for (int I = 1; I < 400000; ++I)
      *Started = I;
  }
  while (!*Started) {
  }
  exit(5);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  if (bug("million"))
    million();
  else if (bug("huge"))
    huge();
  else if (bug("empty"))
    empty();
  else if (bug("exhaust"))
    exhaust();
  else
    exitWithKernelInFlight(bug("exit-after-bug"));
}
