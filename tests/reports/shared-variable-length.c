// A team's variable falls back to the heap, and keeps its kind and name.
// Clang 19 crashes on this with full debug information.
// RUN: %build -gline-tables-only
// RUN: %run 2>&1 | count 0
// RUN: %fails %run overflow 2>&1 | FileCheck %s

#include "Test.h"

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Shift = bug("overflow"), Length = opaque(5), Last = 0;
#pragma omp target teams num_teams(1) map(Last)
  {
    int Row[Length];
#pragma omp parallel for
    for (int I = 0; I < Length; ++I)
      Row[I + Shift] = I;
    // CHECK: is 0 bytes after the 20-byte team-shared variable 'Row'
    // CHECK: SUMMARY: AddressSanitizer: shared-buffer-overflow {{.*}}.c:[[#@LINE-2]]:
    Last = Row[4];
  }
  EXPECT_EQ(Last, 4);
}
