// RUN: %build
// The program allocates 20 times this, so freed memory must be reused.
// RUN: env LIBOMPTARGET_HEAP_SIZE=1000000 %run 2>&1 | count 0
// RUN: env LIBOMPTARGET_ASAN=0 %run 2>&1 | count 0
// RUN: %fails %run overflow 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// RUN: %fails %run stale 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: %fails %run beside 2>&1 | FileCheck %s --check-prefix=BESIDE
// RUN: %fails %run twice 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: %fails %run interior 2>&1 | FileCheck %s --check-prefix=INTERIOR
// RUN: %fails %run mapped 2>&1 | FileCheck %s --check-prefix=MAPPED
// RUN: env LIBOMPTARGET_HEAP_SIZE=1000000 %fails %run leak 2>&1 | FileCheck %s --check-prefix=LEAK

#include "Test.h"
#include <new>

int *Kept;
#pragma omp declare target to(Kept)

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Overflow = bug("overflow"), Stale = bug("stale"), Twice = bug("twice");
  int Interior = bug("interior"), Mapped = bug("mapped"), Leak = bug("leak");
  int Beside = bug("beside"), Sum = 0;
#pragma omp target
  {
    Kept = new int[5];
    Kept[4 + Overflow] = 42;
    // OVERFLOW: is 0 bytes after the 20-byte region from the device's malloc
    // OVERFLOW-NEXT: allocated on the device here:
    // OVERFLOW: in main {{.*}}.cpp:[[#@LINE-4]]:
    // OVERFLOW: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.cpp:[[#@LINE-4]]:
    if (Stale || Beside || Twice)
      delete[] Kept;
  }
#pragma omp target map(Sum)
  {
    if (!Twice)
      Sum = Kept[4 + Beside];
    // STALE: freed on the device here:
    // STALE: in main {{.*}}.cpp:[[#@LINE-7]]:
    // STALE: SUMMARY: AddressSanitizer: heap-use-after-free {{.*}}.cpp:[[#@LINE-3]]:
    // BESIDE: is 0 bytes after the 20-byte region from the device's malloc
    // BESIDE: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.cpp:[[#@LINE-5]]:
    delete[] (Mapped ? &Sum : Kept + Interior);
    // TWICE: SUMMARY: AddressSanitizer: double-free {{.*}}.cpp:[[#@LINE-1]]:
    // INTERIOR: is 4 bytes inside the 20-byte region from the device's malloc
    // INTERIOR: SUMMARY: AddressSanitizer: bad-free {{.*}}.cpp:[[#@LINE-3]]:
    // MAPPED: device copy of 'Sum'
    // MAPPED: SUMMARY: AddressSanitizer: bad-free {{.*}}.cpp:[[#@LINE-5]]:
  }
  EXPECT_EQ(Sum, 42);

  int Out[64] = {};
#pragma omp target parallel for num_threads(64) map(Out)
  for (int I = 0; I < 64; ++I) {
    for (int Round = 0; Round < 40; ++Round) {
      auto *Block = (volatile int *)malloc(8000);
      // LEAK: ALLOCATION of size 8000
      // LEAK: HINT: {{.*}}LIBOMPTARGET_HEAP_SIZE
      // LEAK: SUMMARY: AddressSanitizer: out-of-memory {{.*}}.cpp:[[#@LINE-3]]:
      Block[1999] = I;
      Out[I] += Block[1999];
      if (!Leak)
        free((void *)Block);
    }
  }
  for (int I = 0; I < 64; ++I)
    EXPECT_EQ(Out[I], 40 * I);
}
