// An access keeps its own line, however the optimizer has moved or merged it.
// LEVELS: -O2
// RUN: %build -lm
// RUN: env LIBOMPTARGET_ASAN=halt_on_error=0 %fails %run 2>&1 \
// RUN:   | grep SUMMARY: | FileCheck %s

#define _GNU_SOURCE
#include "Test.h"
#include <math.h>

int main(void) {
  long Buffer[16] = {0}, Good[16] = {0}, *Short = Buffer, Sum = 0;
  int N = opaque(8);

  // Hoisted.
#pragma omp target map(Short[0 : 4], Good, Sum)
  for (int J = 0; J < N; ++J) {
    long Before = Sum * 3 + Good[1];
    // CHECK: .c:[[#@LINE+1]]:
    long Bad = Short[4];
    Sum = Before * 3 + Bad;
  }

  // Kept in a register.
#pragma omp target map(Short[0 : 4], Good, Sum)
  for (int J = 0; J < N; ++J) {
    // CHECK: .c:[[#@LINE+1]]:
    Short[4] += J ^ N;
  }

  // Alike at the end of two branches.
#pragma omp target map(Short[0 : 4], Good, Sum)
  if (N) {
    // CHECK: .c:[[#@LINE+1]]:
    Short[N] = Good[2] / N;
  } else
    Good[N + 1] = Good[1] * 7;

#pragma omp target map(Short[0 : 4], Good, Sum)
  if (!N)
    Good[N + 1] = Good[1] * 7;
  else {
    // CHECK: .c:[[#@LINE+1]]:
    Short[N] = Good[2] / N;
  }

  // Neighbours, which could be one vector.
  float Parts[4] = {0}, *Pair = Parts, *Result = Parts + 2;
#pragma omp target map(Pair[0 : 1], Result[0 : 2])
  {
    float Re = Pair[0];
    // CHECK: .c:[[#@LINE+1]]:
    float Im = Pair[1];
    Result[0] = Re * 3 + 1, Result[1] = Im * 5 + 2;
  }

  // Made by a math routine.
#pragma omp target map(Short[0 : 4], Good, Sum)
  {
    double Cosine;
    // CHECK: .c:[[#@LINE+1]]:
    sincos(N, (double *)&Short[4], &Cosine);
    Sum = Cosine;
  }
}
