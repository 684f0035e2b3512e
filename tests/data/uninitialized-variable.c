// RUN: %build %data
// RUN: %run 2>&1 | count 0
// RUN: %fails %run private 2>&1 | FileCheck %s --check-prefix=PRIVATE
// RUN: %fails %run array 2>&1 | FileCheck %s --check-prefix=ARRAY
// RUN: %fails %run member 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: %fails %run shared 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: %fails %run lds 2>&1 | FileCheck %s --check-prefix=LDS
// RUN: %fails %run malloc 2>&1 | FileCheck %s --check-prefix=MALLOC

// A region that the options leave out reports nothing, and runs as before.
// RUN: env LIBOMPTARGET_ASAN=kernels=locals %expect_status 2 %run malloc 2>&1 | not grep ERROR

#include "Test.h"

enum { N = 8 };

static void privately(void) {
  int Gain = 0, Sets = N - bug("private"), Out[N];
#pragma omp target teams distribute parallel for private(Gain) map(from : Out)
  for (int I = 0; I < N; ++I) {
    if (I < Sets)
      Gain = 3;
    Out[I] = Gain * I;
    // PRIVATE: private variable 'Gain'
    // PRIVATE: HINT: {{.*}} 'firstprivate(Gain)'
    // PRIVATE: SUMMARY: AddressSanitizer: uninitialized-read {{.*}}.c:[[#@LINE-3]]:
  }
  EXPECT_EQ(Out[7], 21);
}

static void locals(void) {
  int Count = N - bug("array"), UsesY = bug("member"), Sum = 0;
#pragma omp target map(Sum)
  {
    int Table[N];
    for (int I = 0; I < Count; ++I)
      Table[I] = I;
    for (int I = 0; I < N; ++I)
      Sum += Table[I];
    // ARRAY: private variable 'Table'
    // ARRAY: SUMMARY: AddressSanitizer: uninitialized-read {{.*}}.c:[[#@LINE-2]]:
    struct {
      int X, Y;
    } Point, Copy;
    Point.X = 1;
    Copy = Point;
    Sum += UsesY ? Copy.Y : Copy.X;
    // MEMBER: SUMMARY: AddressSanitizer: uninitialized-read {{.*}}.c:[[#@LINE-1]]:
  }
  EXPECT_EQ(Sum, 29);
}

// It comes last, since it may end the checks of the heap.
static void fillAsData(void) {
  unsigned Fill = opaque((int)0xfafafafa), Kept = 0;
  int Count = opaque(N);
#pragma omp target map(Kept)
  {
    unsigned Table[N];
    for (int I = 0; I < Count; ++I)
      Table[I] = Fill;
    Kept = Table[Count / 2] - Fill;
  }
  EXPECT_EQ(Kept, 0);
}

#pragma omp begin declare target
static int Cache[N] __attribute__((loader_uninitialized));
#pragma omp allocate(Cache) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

static void shared(void) {
  int Count = N - bug("shared"), Writers = N - bug("lds"), Out[N];
#pragma omp target teams num_teams(1) map(from : Out)
  {
    int Tile[N];
#pragma omp parallel for
    for (int Me = 0; Me < N; ++Me) {
      if (Me < Count)
        Tile[Me] = Me;
      if (Me < Writers)
        Cache[Me] = Me;
    }
#pragma omp parallel for
    for (int Me = 0; Me < N; ++Me) {
      Out[Me] = 2 * Tile[N - 1 - Me];
      // SHARED: is 28 bytes inside the 32-byte team-shared variable 'Tile'
      // SHARED: SUMMARY: AddressSanitizer: uninitialized-read {{.*}}.c:[[#@LINE-2]]:
      Out[Me] += Cache[N - 1 - Me];
      // LDS: team-shared variable 'Cache'
      // LDS: SUMMARY: AddressSanitizer: uninitialized-read {{.*}}.c:[[#@LINE-2]]:
    }
  }
  EXPECT_EQ(Out[0], 21);
}

static void heap(void) {
  int Count = N - bug("malloc"), Sum = 0;
#pragma omp target map(Sum)
  {
    int *Block = malloc(N * sizeof(int));
    for (int I = 0; I < Count; ++I)
      Block[I] = I;
    for (int I = 0; I < N; ++I)
      Sum += Block[I];
    // MALLOC: is 28 bytes inside the 32-byte region from the device's malloc
    // MALLOC: SUMMARY: AddressSanitizer: uninitialized-read {{.*}}.c:[[#@LINE-2]]:
    free(Block);
  }
  EXPECT_EQ(Sum, 28);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  privately();
  locals();
  shared();
  heap();
  fillAsData();
}
