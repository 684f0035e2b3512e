// A kernel that hangs or dies after its bug has still reported it.
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run hang 2>&1 | FileCheck %s
// RUN: %fails %run trap 2>&1 | FileCheck %s
// RUN: %fails %run fault 2>&1 | FileCheck %s

#include "Test.h"

__attribute__((no_sanitize("address"), noinline)) static void
storeUnchecked(volatile int *Pointer) {
  *Pointer = 1;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Flags[4] = {0, 0, 0, 1}, Index = 3 + (Argc > 1);
  int Hang = bug("hang"), Trap = bug("trap"), Fault = bug("fault");
#pragma omp target map(to : Flags)
  {
    volatile int *Ready = &Flags[Index];
    while (!*Ready && Hang) {
      // CHECK: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.c:[[#@LINE-1]]:
    }
    if (Trap)
      __builtin_trap();
    if (Fault)
      storeUnchecked((int *)(long)(8 * Index));
  }
}
