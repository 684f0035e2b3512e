//===- Test.h - Helpers for the programs that tests build -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One build serves several runs: the first argument names the bug to commit,
// and without one the program is correct and checks its own results.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_SUPPORT_TEST_H
#define OMPTARGET_ASAN_SUPPORT_TEST_H

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *ChosenBug = "";

static inline void chooseBug(int Argc, char **Argv) {
  if (Argc > 1)
    ChosenBug = Argv[1];
}

/// 1 if \p Name is the chosen bug, else 0.
static inline int bug(const char *Name) { return strcmp(ChosenBug, Name) == 0; }

/// Hides \p Value from the optimizer.
static inline int opaque(int Value) {
  volatile int Copy = Value;
  return Copy;
}

static inline void expectEqual(long Actual, long Expected, int Line) {
  if (Actual == Expected)
    return;
  fprintf(stderr, "line %d: got %ld, expected %ld\n", Line, Actual, Expected);
  exit(2);
}
#define EXPECT_EQ(Actual, Expected) expectEqual(Actual, Expected, __LINE__)

/// \p Count integers on the heap, counting up from 0.
static inline int *iota(int Count) {
  int *Values = (int *)malloc(Count * sizeof(int));
  for (int I = 0; I < Count; ++I)
    Values[I] = I;
  return Values;
}

#endif // OMPTARGET_ASAN_SUPPORT_TEST_H
