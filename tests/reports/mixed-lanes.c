// The lanes of one access reach every kind of memory, in a seeded mixture. Each
// gets its own verdict, and each bad one is counted once. In optimized code, one lane looks an object up for several.
// RUN: %build
// RUN: env LIBOMPTARGET_ASAN=halt_on_error=0 %fails %run 2>&1 | FileCheck %s
// RUN: env LIBOMPTARGET_ASAN=halt_on_error=0 %fails %run held 2>&1 \
// RUN:   | FileCheck %s

#include "Test.h"
#include <omptarget-asan.h>
#include <stdint.h>

enum { NumThreads = 1024, Size = 10000, Hole = 4104, HoleSize = 512 };
enum { Pool, Other, Freed, Block, FreedBlock, Null, NumObjects };

static uintptr_t Objects[NumObjects];

static void makeObjects(void) {
  static char Ones[Size];
  memset(Ones, 1, Size);
  for (int I = Pool; I <= Freed; ++I) {
    Objects[I] = (uintptr_t)omp_target_alloc(Size, 0);
    omp_target_memcpy((void *)Objects[I], Ones, Size, 0, 0, 0,
                      omp_get_initial_device());
  }
  omp_target_free((void *)Objects[Freed], 0);
  __asan_poison_memory_region((char *)Objects[Pool] + Hole, HoleSize);
#pragma omp target map(Objects)
  {
    for (int I = Block; I <= FreedBlock; ++I)
      Objects[I] = (uintptr_t)memset(malloc(Size), 1, Size);
    free((void *)Objects[FreedBlock]);
  }
}

static int isGood(int Object, int Offset) {
  int End = Offset + (int)sizeof(int);
  if (Offset < 0 || End > Size)
    return 0;
  if (Object == Pool)
    return End <= Hole || Offset >= Hole + HoleSize;
  return Object == Other || Object == Block;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  makeObjects();
  // A pointer to an object's very start may be held to that object.
  int IsHeld = bug("held"), NumBad = 0;
  const int *Base = (const int *)Objects[Pool] + !IsHeld;

  static const int Edges[] = {0, Hole, Hole + HoleSize, Size};
  long Indices[NumThreads];
  int Expected[NumThreads], Values[NumThreads], Object = Pool;
  srand(1);
  for (int I = 0; I < NumThreads; ++I) {
    // Later waves reach fewer objects.
    if (rand() % (1 + I / 16) == 0)
      Object = rand() % NumObjects;
    if (IsHeld && isGood(Object, 0))
      Object = Pool;
    int Offset = Edges[rand() % 4] + (rand() % 6 - 3) * (int)sizeof(int);
    Indices[I] = (long)(Objects[Object] + Offset - (uintptr_t)Base) / 4;
    Expected[I] = isGood(Object, Offset) ? 0x01010101 : 0;
    NumBad += !Expected[I];
  }
  fprintf(stderr, "%d are bad\n", NumBad);
  // CHECK: [[#BAD:]] are bad

#pragma omp target teams distribute parallel for is_device_ptr(Base)           \
    map(to : Indices) map(from : Values)
  for (int I = 0; I < NumThreads; ++I)
    Values[I] = Base[Indices[I]];
  // CHECK: READ of size 4 {{.*}} (and [[#BAD-1]] more times)
  // CHECK: SUMMARY: {{.*}}.c:[[#@LINE-2]]:

  for (int I = 0; I < NumThreads; ++I)
    EXPECT_EQ(Values[I], Expected[I]);
  fprintf(stderr, "as expected\n");
  // CHECK: as expected
}
