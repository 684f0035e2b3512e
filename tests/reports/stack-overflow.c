// Whatever depth a plain build reaches, a checked one reaches too.
// RUN: %build_plain
// RUN: %run
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run deep 2>&1 | FileCheck %s
// RUN: env LIBOMPTARGET_STACK_SIZE=60000 %run roomy

#include "Test.h"

__attribute__((noinline)) static int walk(int Depth) {
  // CHECK: ERROR: AddressSanitizer: stack-overflow on amdgpu device 0
  // CHECK: #1 {{.*}} in walk {{.*}}.c:[[#@LINE+5]]:
  // CHECK: HINT: {{.*}}LIBOMPTARGET_STACK_SIZE
  // CHECK: SUMMARY: AddressSanitizer: stack-overflow {{.*}}.c:[[#@LINE-4]]
  volatile int Frame[256];
  Frame[Depth % 256] = Depth;
  int Below = Depth ? walk(Depth - 1) : 0;
  return Below + Frame[Depth % 256];
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Depth = bug("deep") ? 5000 : 12 + 40 * bug("roomy"), Total = 0;
#pragma omp target map(Total)
  Total = walk(Depth);
  EXPECT_EQ(Total, Depth * (Depth + 1) / 2);
}
