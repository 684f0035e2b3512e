// A pointer is attached by the directive that copies it or what it points to.
// The hint names that directive, since a clause on a later one does nothing.
// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run unnamed 2>&1 | FileCheck %s --check-prefix=LATE
// RUN: %if llvm-19 %{ %run named 2>&1 | count 0 %} \
// RUN: %else %{ %fails %run named 2>&1 | FileCheck %s --check-prefix=LATE %}
// RUN: %if llvm-19 %{ %run global 2>&1 | count 0 %} \
// RUN: %else %{ %fails %run global 2>&1 | FileCheck %s --check-prefix=GLOBAL %}
// RUN: %fails %run member 2>&1 | FileCheck %s --check-prefix=MEMBER

#include "Test.h"

struct Row {
  int *Cells;
  int Weights[2];
  int Rest[2];
};

static void attachLate(struct Row R) {
  int *Cells = R.Cells;
#pragma omp target enter data map(to : Cells[0 : 4])
  if (bug("unnamed") || bug("named")) {
    // LATE: it probably comes from 'R.Cells', which holds the host's address
    // LATE: HINT: {{.*}} Add map(to: R.Cells[0:count]) to the directive at {{.*}}.c:[[#@LINE+1]]:1.
#pragma omp target enter data map(to : R)
  } else {
#pragma omp target enter data map(to : R, R.Cells[0 : 4])
  }

  if (bug("named")) {
#pragma omp target map(R.Cells[0 : 4])
    R.Cells[1] = 0;
  } else {
#pragma omp target
    R.Cells[1] = 0;
  }
#pragma omp target exit data map(delete : R, Cells[0 : 4])
}

int *Global;
#pragma omp declare target(Global)

static void attachGlobal(int *Cells) {
  Global = Cells;
  if (bug("global")) {
    // GLOBAL: it probably comes from 'Global', which is null on the device
    // GLOBAL: HINT: {{.*}} Add map(to: Global[0:count]) to the directive at {{.*}}.c:[[#@LINE+1]]:1.
#pragma omp target enter data map(to : Cells[0 : 4])
#pragma omp target enter data map(to : Global[0 : 4])
  } else {
#pragma omp target enter data map(to : Cells[0 : 4], Global[0 : 4])
  }
#pragma omp target
  Global[1] = 0;
#pragma omp target exit data map(delete : Cells[0 : 4])
}

/// Clang 22 adds the pointer as an implicit `tofrom` member, which the user did
/// not write.
static void mapMembers(struct Row R) {
  int Index = 1 + bug("member");
  // MEMBER: device copy of '{{.*}}R.Weights
  // MEMBER-NEXT: mapped (to) at {{.*}}.c:[[#@LINE+1]]:1
#pragma omp target map(to : R.Weights, R.Cells[0 : 4])
  R.Cells[0] = R.Weights[Index];
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  struct Row R = {iota(4)};
  attachLate(R);
  attachGlobal(R.Cells);
  mapMembers(R);
  free(R.Cells);
}
