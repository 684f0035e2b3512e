// Kernels are held to the host's stack, globals and containers.
// ARCHS: gfx90a gfx942
// LEVELS: -O1 -O3

// RUN: %build -D_GLIBCXX_SANITIZE_VECTOR -Wno-openmp-mapping
// RUN: %run 2>&1 | count 0
// RUN: %fails %run STACK 2>&1 | FileCheck %s --check-prefix=STACK
// RUN: %fails %run NEXT_VARIABLE 2>&1 | FileCheck %s --check-prefix=NEXT_VARIABLE
// RUN: %fails %run VLA 2>&1 | FileCheck %s --check-prefix=VLA
// RUN: %fails %run SCOPE 2>&1 | FileCheck %s --check-prefix=SCOPE
// RUN: %fails %run RETURN 2>&1 | FileCheck %s --check-prefix=RETURN
// RUN: %fails %run GLOBAL 2>&1 | FileCheck %s --check-prefix=GLOBAL
// RUN: %fails %run DECLARED 2>&1 | FileCheck %s --check-prefix=DECLARED
// RUN: %fails %run VECTOR 2>&1 | FileCheck %s --check-prefix=VECTOR
// RUN: %fails %run MEMBER 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: %fails %run CAPTURE 2>&1 | FileCheck %s --check-prefix=CAPTURE
// RUN: %fails %run CLOSE 2>&1 | FileCheck %s --check-prefix=CLOSE

#include "Test.h"
#include <vector>

#pragma omp requires unified_shared_memory

int Table[5], Neighbour[3];
int Declared[6];
#pragma omp declare target to(Declared)

static void store(int *Into, int Index) {
  // VLA: is 0 bytes after the 28-byte host stack variable
  // VLA: SUMMARY: AddressSanitizer: stack-buffer-overflow {{.*}}.cpp:[[#@LINE+9]]:
  // SCOPE: inside the 16-byte host stack variable 'Inner'
  // SCOPE: SUMMARY: AddressSanitizer: stack-use-after-scope {{.*}}.cpp:[[#@LINE+7]]:
  // RETURN: inside the 16-byte host stack variable 'Local'
  // RETURN: SUMMARY: AddressSanitizer: stack-use-after-return {{.*}}.cpp:[[#@LINE+5]]:
  // GLOBAL: is 0 bytes after the 20-byte host global variable 'Table'
  // GLOBAL: SUMMARY: AddressSanitizer: global-buffer-overflow {{.*}}.cpp:[[#@LINE+3]]:
  // VECTOR: SUMMARY: AddressSanitizer: container-overflow {{.*}}.cpp:[[#@LINE+2]]:
#pragma omp target
  Into[Index] = 1;
}

[[gnu::noinline]] static void lend(int *&Pointer) {
  int Local[4] = {};
  Pointer = Local;
}

static void stack() {
  int Values[10] = {}, Next[10] = {};
  int Index = bug("NEXT_VARIABLE") ? Next - Values : 9 + bug("STACK");
  // STACK: is 0 bytes after the 40-byte host stack variable 'Values'
  // STACK: HINT: the access is to element 10; 'Values' has elements 0 to 9.
  // STACK: SUMMARY: AddressSanitizer: stack-buffer-overflow {{.*}}.cpp:[[#@LINE+3]]:
  // NEXT_VARIABLE: the 40-byte host stack variable 'Values'
#pragma omp target
  Values[Index] = Next[0] + 1;
  EXPECT_EQ(Values[9], 1);

  int Count = opaque(7);
  int *Sized = static_cast<int *>(__builtin_alloca(Count * sizeof(int)));
  store(Sized, Count - 1 + bug("VLA"));
  int *Pointer = Values;
  if (bug("SCOPE")) {
    int Inner[4] = {};
    store(Pointer = Inner, 0);
  }
  if (bug("RETURN"))
    lend(Pointer);
  store(Pointer, 1);
}

static void globals() {
  store(Neighbour, 2);
  store(Table + 1, 3 + bug("GLOBAL"));
  int Index = 5 + bug("DECLARED");
  // DECLARED: is 0 bytes after the 24-byte host global variable 'Declared'
  // DECLARED: HINT: the access is to element 6; 'Declared' has elements 0 to 5.
  // DECLARED: SUMMARY: AddressSanitizer: global-buffer-overflow {{.*}}.cpp:[[#@LINE+2]]:
#pragma omp target
  Declared[Index] = 1;
  EXPECT_EQ(Table[4] + Declared[5], 2);
}

namespace {
struct Field {
  std::vector<int> Cells;

  void fill(int Count) {
    // MEMBER: probably comes from '{{.*}}Cells'
    // MEMBER: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.cpp:[[#@LINE+3]]:
#pragma omp target teams distribute parallel for
    for (int I = 0; I < Count; ++I)
      Cells[I] = I; // NOLINT: it is not mapped.
  }
};
} // namespace

template <typename BodyT> static void forEach(int Count, BodyT Body) {
#pragma omp target teams distribute parallel for firstprivate(Body)
  for (int I = 0; I < Count; ++I)
    Body(I);
}

static void containers() {
  // So large that a launch remembers its bounds.
  std::vector<int> Long(100000);
  store(Long.data(), 99999);
  Long.resize(50000);
  store(Long.data(), 49999 + bug("VECTOR"));

  Field F = {std::vector<int>(100)};
  F.fill(100 + bug("MEMBER"));
  int *Cells = F.Cells.data();
  // CAPTURE: probably comes from 'Cells'
  // CAPTURE: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.cpp:[[#@LINE+1]]:
  forEach(100 + bug("CAPTURE"), [=](int I) { ++Cells[I]; });
  EXPECT_EQ(Cells[99], 100);

  int Index = 9 + bug("CLOSE");
  // CLOSE: is 0 bytes after the 40-byte device copy of 'Cells[0:10]'
#pragma omp target map(close, tofrom : Cells[0 : 10])
  Cells[Index] = 0;
  EXPECT_EQ(Cells[9], 0);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  stack();
  globals();
  containers();
}
