// libomptarget keeps a copy of the pointer that a section hangs from, and no
// directive removes it.
// ARCHS: gfx90a
// LEVELS: -O1
// RUN: %build_device_only
// RUN: env LIBOMPTARGET_ASAN=detect_leaks=1 %run 2>&1 | count 0
// RUN: env LIBOMPTARGET_ASAN=detect_leaks=1 %fails %run leak 2>&1 | FileCheck %s
// CHECK: LEAK of size 40

#include "Test.h"

struct Series {
  int *Values;
};
#pragma omp declare mapper(Series S) map(S.Values[0 : 10])

struct Whole {
  int Count, *Values;
};
#pragma omp declare mapper(Whole W) map(W, W.Values[0 : W.Count])

static int *Global;

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  Series One = {iota(10)};
  Whole Two[2] = {{2, iota(2)}, {2, iota(2)}}, Three = {2, iota(2)};
  Global = iota(2);
#pragma omp target map(One, Two[0 : 2], Three, Global[0 : 2])
  One.Values[9] += Global[1] * Two[1].Values[1] * Three.Values[1];
  EXPECT_EQ(One.Values[9], 10);
#pragma omp target enter data map(to : One)
  if (!bug("leak")) {
#pragma omp target exit data map(from : One)
  }
}
