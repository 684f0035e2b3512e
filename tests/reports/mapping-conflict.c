// libomptarget refuses these items, and the report says which mapping is why.
// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build -fopenmp-version=51
// RUN: %run 2>&1 | count 0
// RUN: %fails %run extends 2>&1 | FileCheck %s --check-prefix=EXTENDS
// RUN: %fails %run straddles 2>&1 | FileCheck %s --check-prefix=STRADDLES
// RUN: %fails %run member 2>&1 | FileCheck %s --check-prefix=STRUCT
// Only LLVM 19 maps a member for the sake of what it points to.
// RUN: %if llvm-19 %{ %fails %run struct 2>&1 | FileCheck %s --check-prefix=STRUCT %} \
// RUN: %else %{ %run struct 2>&1 | count 0 %}
// RUN: %fails %run present 2>&1 | FileCheck %s --check-prefix=PRESENT
// RUN: %fails %run update 2>&1 | FileCheck %s --check-prefix=UPDATE

#include "Test.h"

static void touch(int *Row, int Length) {
#pragma omp target map(Row[0 : Length])
  Row[0] = 1;
  // EXTENDS: ERROR: AddressSanitizer: mapping-conflict on amdgpu device 0
  // EXTENDS-NEXT: MAP of size 72 at 0x{{.*}} on the host by thread T0, which is mapping 'Row[0:Length]'
  // EXTENDS-NEXT: #0 {{.*}} in touch {{.*}}.c:[[#@LINE-4]]:1
  // EXTENDS-NEXT: #1 {{.*}} in main
  // EXTENDS: 'Row[0:Length]' ends 8 bytes after the 64-byte device copy of 'Grid[0:16]'
  // EXTENDS: HINT: {{.*}} Map all of the data the first time, as in map(to: Grid[0:18])
  // STRADDLES: ends 48 bytes after the 64-byte device copy of 'Grid[0:16]'
  // STRADDLES: begins 80 bytes before the 32-byte device copy of 'Grid[20:8]'
  // STRADDLES: HINT: {{.*}} map(to: Grid[0:28])
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Grid = iota(32);
#pragma omp target data map(to : Grid[0 : 16])
#pragma omp target data map(to : Grid[20 : 8])
  touch(Grid, 16 + 2 * bug("extends") + 12 * bug("straddles"));

  struct {
    int Size, *Cells;
  } Block = {32, Grid};
#pragma omp target data map(to : Block.Cells[0 : 32]) if (bug("struct"))
#pragma omp target data map(to : Block.Cells) if (bug("member"))
#pragma omp target map(to : Block)
  Block.Size = 0;
  // STRUCT: 'Block' begins 8 bytes before the 8-byte device copy of 'Block.Cells'
  // STRUCT: HINT: {{.*}} as in map(to: Block)

#pragma omp target enter data map(to : Grid[0 : 32])
#pragma omp target exit data map(release : Grid[0 : 32]) if (bug("present"))
#pragma omp target map(present, alloc : Grid[0 : 0])
  Grid[0] = 2;
  // PRESENT: 'Grid[0:0]' has the 'present' modifier, but no copy on device 0
  // PRESENT-NEXT: which an 'exit data' removed
  // PRESENT: HINT: {{.*}} 'target enter data map(to: Grid[0:count])'.
  // PRESENT: SUMMARY: AddressSanitizer: mapping-conflict {{.*}}.c:[[#@LINE-5]]:1
#pragma omp target exit data map(release : Grid[0 : 32])

#pragma omp target update to(present : Argc) if (bug("update"))
  // UPDATE: 'Argc' has the 'present' modifier
  // UPDATE: HINT: map it first, as with 'target enter data map(to: Argc)'.
  free(Grid);
}
