// Thousands of small buffers are packed. Each still has its own bounds, and a
// type that asks for more alignment still gets it.
//
// LEVELS: -O0 -O2
// RUN: %build
// RUN: %run
// RUN: %fails %run 1 2>&1 | FileCheck %s --check-prefixes=CHECK,AFTER
// RUN: %fails %run -512 2>&1 | FileCheck %s --check-prefixes=CHECK,BEFORE
// RUN: %build -DALIGNMENT=1024
// RUN: %run

#include "Test.h"
#include <stdint.h>

#ifndef ALIGNMENT
#define ALIGNMENT 8
#endif

enum { Count = 1500, Length = 512 };
struct Row {
  _Alignas(ALIGNMENT) double Values[Length];
};
static struct Row Storage[Count];

int main(int Argc, char **Argv) {
  int Shift = Argc > 1 ? atoi(Argv[1]) : 0;
  struct Row **Rows = (struct Row **)malloc(Count * sizeof(struct Row *));
#pragma omp target enter data map(alloc : Rows[0 : Count])
  for (int I = 0; I < Count; ++I) {
    Rows[I] = &Storage[I];
#pragma omp target enter data map(to : Rows[I][0 : 1])
  }

  volatile uintptr_t Bits = 0;
#pragma omp target map(Bits)
  for (int I = 0; I < Count; ++I) {
    Bits |= (uintptr_t)Rows[I];
    Rows[I]->Values[0] = I;
    // CHECK: WRITE of size 8
    // CHECK: many-buffers.c:[[@LINE+1]]:
    Rows[I]->Values[Length - 1 + (I == Count - 2 ? Shift : 0)] = I;
  }
  // AFTER: 0 bytes after the 4096-byte device copy of 'Rows[I][0:1]'
  // BEFORE: 8 bytes before the 4096-byte device copy of 'Rows[I][0:1]'
  EXPECT_EQ(Bits % ALIGNMENT, 0);
  free((void *)Rows);
  return 0;
}
