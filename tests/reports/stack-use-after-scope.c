// Without optimization, Clang keeps this variable on the device heap.
// LEVELS: -O0
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run late 2>&1 | FileCheck %s

#include "Test.h"

static void keep(int **Kept, int *Pointer) { *Kept = Pointer; }

static int lend(int **Kept) {
  int Local[8] = {7};
  keep(Kept, Local);
  return **Kept;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Late = bug("late"), Value = 0;
#pragma omp target map(Value)
  {
    int *Kept;
    Value = lend(&Kept);
    if (Late)
      Value = *Kept;
    // CHECK: is 0 bytes inside the 32-byte private variable 'Local'
    // CHECK: SUMMARY: AddressSanitizer: stack-use-after-scope {{.*}}.c:[[#@LINE-2]]:
  }
  EXPECT_EQ(Value, 7);
}
