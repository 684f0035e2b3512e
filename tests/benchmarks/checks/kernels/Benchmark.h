//===- Benchmark.h - What the benchmark's kernels share ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each program runs one kernel with the default launch geometry, and exits with
// 0 only if its result is right.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_KERNELS_BENCHMARK_H
#define OMPTARGET_ASAN_KERNELS_BENCHMARK_H

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// The kernels' maps then make no copies.
#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

/// Real programs learn their sizes at run time.
static inline int atRunTime(int Value) {
  volatile int Copy = Value;
  return Copy;
}

/// The same pseudo-random numbers in every run, from 0 up to \p Limit.
static inline int nextRandom(int Limit) {
  static unsigned State = 1;
  State = State * 1664525U + 1013904223U;
  return (int)((State >> 8) % (unsigned)Limit);
}

/// Small whole numbers, so that sums are exact in any order.
static inline double *randomDoubles(int Count) {
  double *Values = (double *)malloc(Count * sizeof(double));
  for (int I = 0; I < Count; ++I)
    Values[I] = nextRandom(16);
  return Values;
}

static inline int *randomIntegers(int Count, int Limit) {
  int *Values = (int *)malloc(Count * sizeof(int));
  for (int I = 0; I < Count; ++I)
    Values[I] = nextRandom(Limit);
  return Values;
}

static inline void expectResult(double Actual, double Expected) {
  if (Actual == Expected)
    return;
  fprintf(stderr, "got %g, expected %g\n", Actual, Expected);
  exit(2);
}

#endif // OMPTARGET_ASAN_KERNELS_BENCHMARK_H
