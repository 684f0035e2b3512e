// A kernel's load is refused, and so reads zero, just where host ASan would
// refuse the host's. Blocks come, go and are poisoned between the launches, which
// must not let any remembered bounds go stale.
// ARCHS: gfx90a gfx942
// LEVELS: -O2

// RUN: %build
// RUN: env LIBOMPTARGET_ASAN=halt_on_error=0:exitcode=0:symbolize=0 \
// RUN:   ASAN_OPTIONS=quarantine_size_mb=4 %run 2> %t.log | FileCheck %s
// CHECK: {{[1-9][0-9][0-9]+}} refused, {{[1-9][0-9][0-9]+}} performed

#include "Test.h"
#include <sanitizer/asan_interface.h>

#pragma omp requires unified_shared_memory

enum { NumBlocks = 6, NumRounds = 600, Fill = 1 };

static struct Block {
  char *Data;
  int Size;
} Blocks[NumBlocks];

static int Refused, Performed;

static int nextRandom(int Limit) {
  static unsigned State = 1;
  State = State * 1664525U + 1013904223U;
  return (int)((State >> 8) % (unsigned)Limit);
}

/// Also past the end of its last granule, so that a missed load shows.
__attribute__((no_sanitize("address"))) static void fill(struct Block *B) {
  for (int I = 0; I < (B->Size + 7) / 8 * 8; ++I)
    ((volatile char *)B->Data)[I] = Fill;
}

/// Of each size that a launch treats in its own way.
static void allocate(struct Block *B) {
  static const int Limits[] = {100, 4000, 300000};
  B->Size = 32 + nextRandom(Limits[nextRandom(3)]);
  B->Data = (char *)malloc(B->Size);
  fill(B);
}

/// Loads one byte through an argument, a member and a table.
static void probe(struct Block *B, int Offset) {
  int Start = nextRandom(2) ? 0 : nextRandom(B->Size), Index = Offset - Start;
  char *Argument = B->Data + Start, *Table[] = {NULL, Argument}, Loaded[3];
  struct Block Member = {Argument, 0};
  int Which = opaque(1);
#pragma omp target
  {
    Loaded[0] = Argument[Index];
    Loaded[1] = Member.Data[Index];
    Loaded[2] = Table[Which][Index];
  }
  int IsBad = __asan_address_is_poisoned(B->Data + Offset);
  ++*(IsBad ? &Refused : &Performed);
  for (int Way = 0; Way < 3; ++Way)
    EXPECT_EQ(Loaded[Way], IsBad ? 0 : Fill);
}

int main(void) {
  for (int I = 0; I < NumBlocks; ++I)
    allocate(&Blocks[I]);
  for (int Round = 0; Round < NumRounds; ++Round) {
    struct Block *B = &Blocks[nextRandom(NumBlocks)];
    int Offset = nextRandom(B->Size), Length = 1 + nextRandom(B->Size - Offset);
    switch (nextRandom(8)) {
    case 0:
      free(B->Data);
      probe(B, Offset);
      allocate(B);
      continue;
    case 1:
      __asan_poison_memory_region(B->Data + Offset, Length);
      break;
    case 2:
    case 3:
      __asan_unpoison_memory_region(B->Data, B->Size);
      break;
    case 4:
      Offset = nextRandom(2) ? -1 - nextRandom(16) : B->Size + nextRandom(8);
      break;
    default:
      break;
    }
    probe(B, Offset);
    probe(B, nextRandom(B->Size));
  }
  printf("%d refused, %d performed\n", Refused, Performed);
}
