// Kernels are held to the host's heap blocks, however they come by a pointer.
// ARCHS: gfx90a gfx942
// LEVELS: -O0 -O2

// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run ONE_BYTE 2>&1 | FileCheck %s --check-prefix=ONE_BYTE
// RUN: %fails %run BEFORE 2>&1 | FileCheck %s --check-prefix=BEFORE
// RUN: %fails %run FAR 2>&1 | FileCheck %s --check-prefix=FAR
// RUN: %fails %run FREED 2>&1 | FileCheck %s --check-prefix=FREED
// RUN: %fails %run REALLOCATED 2>&1 | FileCheck %s --check-prefix=REALLOCATED
// RUN: %fails %run MEMBER 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: %fails %run ROW 2>&1 | FileCheck %s --check-prefix=ROW
// RUN: %fails %run FREED_ROW 2>&1 | FileCheck %s --check-prefix=FREED_ROW
// RUN: %fails %run GLOBAL_POINTER 2>&1 | FileCheck %s --check-prefix=GLOBAL_POINTER
// RUN: %fails %run COPY 2>&1 | FileCheck %s --check-prefix=COPY
// RUN: %fails %run POOL 2>&1 | FileCheck %s --check-prefix=POOL
// RUN: %fails %run SLOT 2>&1 | FileCheck %s --check-prefix=SLOT
// RUN: %fails %run NULL_ARRAY 2>&1 | FileCheck %s --check-prefix=NULL_ARRAY
// RUN: %fails %run WILD 2>&1 | FileCheck %s --check-prefix=WILD
// RUN: %fails %run UNMAPPED 2>&1 | FileCheck %s --check-prefix=UNMAPPED
// RUN: %fails %run TRANSFER 2>&1 | FileCheck %s --check-prefix=TRANSFER
// RUN: env LSAN_OPTIONS=use_stacks=0:use_registers=0 \
// RUN:   %fails %amdgpu-sim --threads=1 -- %t LEAK 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LEAK

// RUN: echo "variable:Text" > %t.supp
// RUN: env LIBOMPTARGET_ASAN=suppressions=%t.supp %run ONE_BYTE 2>&1 | count 0

#include "Test.h"
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#pragma omp requires unified_shared_memory

static void arguments(void) {
  // ONE_BYTE:      WRITE of size 1
  // ONE_BYTE:      comes from 'Text', which points to host memory
  // ONE_BYTE-NEXT: is 0 bytes after the 13-byte host heap region
  // ONE_BYTE-NEXT: allocated by thread T0 here:
  // ONE_BYTE-NEXT: in arguments {{.*}}heap.c:[[#@LINE+2]]:
  // ONE_BYTE:      HINT: the access is to element 13; 'Text' has elements 0 to 12.
  char *Text = (char *)malloc(13);
  int *Values = iota(100), *FromOne = Values - 1;
  int Count = 13 + bug("ONE_BYTE");
  int Index = bug("FAR") ? 1 << 30 : 1 - bug("BEFORE");
#pragma omp target teams distribute parallel for
  for (int I = 0; I < Count; ++I) {
    // ONE_BYTE: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}heap.c:[[#@LINE+1]]:
    Text[I] = 'a';
  }
  if (bug("FAR")) {
    // FAR: AddressSanitizer: {{heap-buffer-overflow|unmapped-access}}
#pragma omp target
    Values[Index] = 0;
  }
  // BEFORE: is 4 bytes before the 400-byte host heap region
  // BEFORE: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}heap.c:[[#@LINE+2]]:
#pragma omp target
  FromOne[Index] = 7;
  EXPECT_EQ(Values[0] + Text[12], 7 + 'a');
  free(Values);
  free(Text);
}

/// A launch remembers the bounds of a block this large.
static void largeBlock(void) {
  enum { Count = 1 << 18 };
  int *Values = iota(Count), *Old = Values, Sum = 0;
  for (int Round = 0; Round < 2; ++Round) {
    // FREED:      is 4000 bytes inside the 1048576-byte host heap region
    // FREED-NEXT: freed by thread T0 here:
    // FREED-NEXT: in largeBlock {{.*}}heap.c:[[#@LINE+10]]:
    // FREED:      allocated by thread T0 here:
    // FREED-NEXT: in iota
    // FREED:      SUMMARY: AddressSanitizer: heap-use-after-free {{.*}}heap.c:[[#@LINE+4]]:
    // REALLOCATED: SUMMARY: AddressSanitizer: heap-use-after-free {{.*}}heap.c:[[#@LINE+3]]:
    // POOL: SUMMARY: AddressSanitizer: use-after-poison {{.*}}heap.c:[[#@LINE+2]]:
#pragma omp target map(Sum)
    Sum += Old[1000] + Old[Count / 2];

    if (bug("FREED"))
      free(Values);
    if (bug("REALLOCATED"))
      Values = (int *)realloc(Values, 2 * sizeof(int) * Count); // NOLINT
    if (bug("POOL"))
      __asan_poison_memory_region(Values + Count / 2, 8);
  }
  EXPECT_EQ(Sum, 2 * (1000 + Count / 2));
  free(Values);
}

/// A pool that was built without our checks takes back a slot.
static void foreignPool(void) {
  void (*volatile Poison)(const volatile void *, size_t) =
      __asan_poison_memory_region;
  int *Pool = iota(1000), *Slot = Pool + 500;
  for (int Round = 0; Round < 2; ++Round) {
    // SLOT: SUMMARY: AddressSanitizer: use-after-poison {{.*}}heap.c:[[#@LINE+2]]:
#pragma omp target
    ++*Slot;
    if (bug("SLOT"))
      Poison(Slot, 64);
  }
  EXPECT_EQ(*Slot, 502);
  free(Pool);
}

enum { Height = 4, Width = 512 };
struct Grid {
  int *Weights;
  int **Rows;
};

static int *Offsets;
#pragma omp declare target to(Offsets)

static void storedPointers(void) {
  struct Grid G = {iota(Width - bug("MEMBER")),
                   (int **)malloc(Height * sizeof(int *))};
  for (int Row = 0; Row < Height; ++Row)
    G.Rows[Row] = iota(Width - (Row == 2 && bug("ROW")));
  Offsets = iota(Width - bug("GLOBAL_POINTER"));
  for (int Round = 0; Round < 2; ++Round) {
#pragma omp target teams distribute parallel for collapse(2)
    for (int Row = 0; Row < Height; ++Row)
      for (int I = 0; I < Width; ++I) {
        // MEMBER: HINT: the access is to element 511; 'G.Weights' has elements 0 to 510.
        // MEMBER: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}heap.c:[[#@LINE+1]]:
        int Step = G.Weights[I];
        // GLOBAL_POINTER: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}heap.c:[[#@LINE+1]]:
        Step += Offsets[I];
        // ROW: HINT: the access is to element 511; 'G.Rows[2]' has elements 0 to 510.
        // ROW: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}heap.c:[[#@LINE+3]]:
        // FREED_ROW: probably comes from 'G.Rows[1]'
        // FREED_ROW: SUMMARY: AddressSanitizer: heap-use-after-free {{.*}}heap.c:[[#@LINE+1]]:
        G.Rows[Row][I] += Step;
      }
    if (bug("FREED_ROW"))
      free(G.Rows[1]);
  }
  EXPECT_EQ(G.Rows[3][10], 50);
  for (int Row = 0; Row < Height; ++Row)
    free(G.Rows[Row]);
  free((void *)G.Rows);
  free(G.Weights);
  free(Offsets);
}

static void copies(void) {
  int *From = iota(100), *To = iota(101), *Middle = From + 50;
  size_t Size = opaque(200 + bug("COPY"));
  // COPY: READ of size 201
  // COPY: is 0 bytes after the 400-byte host heap region
#pragma omp target
  memcpy(To, Middle, Size);
  // TRANSFER: SUMMARY: AddressSanitizer: transfer-overflow {{.*}}heap.c:[[#@LINE+1]]:
  omp_target_memcpy(From, To, 400 + bug("TRANSFER"), 0, 0, 0,
                    omp_get_initial_device());
  EXPECT_EQ(From[0], 50);
  free(From);
  free(To);
}

/// Host ASan does not know this memory, so all of it may be used.
static void anonymousMemory(void) {
  enum { Count = 1 << 18 };
  int *Pages = (int *)mmap(NULL, Count * sizeof(int), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int *Table[] = {Pages + 1}, Which = opaque(0), Last = opaque(Count - 1);
  int *Direct = bug("NULL_ARRAY") ? NULL : Pages;
  if (bug("WILD"))
    memset((void *)Table, 0xbe, sizeof(Table));
  if (bug("UNMAPPED"))
    mprotect(Pages, Count * sizeof(int), PROT_NONE);
  // UNMAPPED: HINT: the host has no memory there that allows this access.
  // UNMAPPED: SUMMARY: AddressSanitizer: unmapped-access {{.*}}heap.c:[[#@LINE+1]]:
#pragma omp target
  {
    // NULL_ARRAY: SUMMARY: AddressSanitizer: null-dereference {{.*}}heap.c:[[#@LINE+1]]:
    Direct[Last] = 1;
    // WILD: SUMMARY: AddressSanitizer: unmapped-access {{.*}}heap.c:[[#@LINE+1]]:
    Table[Which][-1] = 2;
  }
  EXPECT_EQ(Pages[0] + Pages[Last], 3);
  munmap(Pages, Count * sizeof(int));
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  // The bounds that launches and the simulator keep are no pointers to it.
  // LEAK: Direct leak of 40000 byte(s)
  if (bug("LEAK"))
    EXPECT_EQ(opaque(iota(opaque(10000))[1]), 1);
  arguments();
  largeBlock();
  foreignPool();
  storedPointers();
  copies();
  anonymousMemory();
}
