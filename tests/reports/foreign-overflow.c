// A kernel leaves a block that another library took from HSA, as hipMalloc does.
// LEVELS: -O2
// RUN: %build %hsa
// RUN: %run 2>&1 | count 0
// RUN: %fails %run by-a-byte 2>&1 | FileCheck %s -DAT="0 bytes after the 101-byte"
// RUN: %fails %run from-inside 2>&1 | FileCheck %s -DAT="20 bytes after the 101-byte"
// RUN: %fails %run into-next 2>&1 | FileCheck %s -DAT="0 bytes after the 4096-byte"
// RUN: %fails %run into-third 2>&1 | FileCheck %s -DAT="8 bytes after the 4096-byte"

#include "HsaMemory.h"
#include "Test.h"
#include <omptarget-asan.h>

enum { Page = 4096 };

static void store(char *Pointer, long Index) {
  int Done = 0;
#pragma omp target is_device_ptr(Pointer) map(Done)
  Pointer[Index] = Done = 1;
  // CHECK: ERROR: AddressSanitizer: heap-buffer-overflow
  // CHECK: #0 {{.*}}.c:[[#@LINE-2]]:
  // CHECK: is [[AT]] region that was {{.*}} allocated by another library
}

static void useOddSize(void) {
  char *Block = allocateVram(101);
  store(Block, 100 + bug("by-a-byte"));
  store(Block + 1, 99 + 21 * bug("from-inside"));

  // Its address is used again, for more.
  hsa_amd_memory_pool_free(Block);
  char *Table[] = {allocateVram(200)};
  EXPECT_EQ(Table[0] == Block, 1);
  ompx_asan_register_memory(Table[0], 200);
#pragma omp target map(to : Table)
  Table[0][102] = 1;
}

static void useNeighbours(void) {
  char *First = allocateVram(Page), *Second = allocateVram(Page);
  char *Third = allocateVram(Page);
  EXPECT_EQ(Second - First, Page);
  EXPECT_EQ(Third - Second, Page);
  store(Third, 0);
  store(Second, 0);
  store(First, Page - 1 + bug("into-next"));
  store(Second, Page - 1 + 9 * bug("into-third"));
  // A pointer to the end of one is also the start of the next.
  store(First + Page, -1);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  store(omp_target_alloc(1, 0), 0);
  useOddSize();
  useNeighbours();
}
