// Without the repair, 22's kernel is ready for a nested region, whose state
// would come from the heap.
// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build && %run && not grep -q __omptarget_asan_allocate %t
// RUN: %if llvm-22 %{ %build %skip_in_link=drop-nobuiltin %}
// RUN: %if llvm-22 %{ grep -q __omptarget_asan_allocate %t %}

#include "Test.h"

enum { Count = 64 };

__attribute__((noinline)) static void set(int *Where, int Value) {
  *Where = Value;
}

int main(void) {
  int Out[Count] = {0};
#pragma omp target teams distribute parallel for map(Out)
  for (int I = 0; I < Count; ++I)
    set(&Out[I], I);
  EXPECT_EQ(Out[5], 5);
}
