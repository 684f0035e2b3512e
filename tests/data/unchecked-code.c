// What unchecked code writes counts as written, even if the value stays.
// LEVELS: -O2
// RUN: %clang -fopenmp --offload-arch=%arch -O2 -shared -fPIC %inputs/library.c -o %t.so
// RUN: %build %data %t.so
// RUN: %run 2>&1 | FileCheck %s --implicit-check-not=ERROR
// CHECK: WARNING: {{.*}} image that has no checks
// RUN: %fails %run kept 2>&1 | FileCheck %s --check-prefix=KEPT

// The same library in the program's own image, with bounds checks.
// RUN: %clang -fopenmp --offload-arch=%arch -O2 -fsanitize=address -c %inputs/library.c -o %t.o
// RUN: %build %data %t.o
// RUN: %run 2>&1 | count 0

// Without host ASan only kernels are checked.
// RUN: %clang -fopenmp --offload-arch=%arch -O2 -c %inputs/library.c -o %t.o
// RUN: %build_device_only %data %t.o
// RUN: %run 2>&1 | FileCheck %s --check-prefix=DEVICE --implicit-check-not=WARNING --implicit-check-not=ERROR
// DEVICE: WARNING: {{.*}} the host's reads of stale and uninitialized data are not checked
// RUN: %fails %run kept 2>&1 | FileCheck %s --check-prefix=KEPT

#include "Test.h"

void zero(int *Values, int Count);
void zeroInside(int **Handle, int Count);
void keep(int *Values);
void setKept(int Value);
void drive(void (*Step)(int *), int *Values, int Count);
void fillOnDevice(unsigned char *Bytes, int Count, int Value);

enum { N = 32 };

// It leaves the host's zeros stale.
static void scribble(int *X) {
  EXPECT_EQ(X[1], 0);
#pragma omp target map(to : X[0 : N])
  ++X[1];
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *X = calloc(N, sizeof(int)), Second = 0;
  keep(X);
#pragma omp target data map(to : X[0 : N])
  {
    setKept(bug("kept"));
#pragma omp target map(from : Second)
    Second = X[1];
    // KEPT: SUMMARY: AddressSanitizer: stale-read {{.*}}.c:[[#@LINE-1]]:
  }
  EXPECT_EQ(Second, 0);

  scribble(X);
  zero(X, N);
  scribble(X);
  int *Handle = X;
  zeroInside(&Handle, N);
  scribble(X);
  drive(scribble, X, N);
  setKept(5);
  EXPECT_EQ(X[1], 5);

  unsigned char Bytes[N];
  int Sum = 0;
#pragma omp target data map(alloc : Bytes)
  {
#pragma omp target data use_device_addr(Bytes)
    fillOnDevice(Bytes, N, 0xfa);
#pragma omp target map(Sum)
    for (int I = 0; I < N; ++I)
      Sum += Bytes[I];
  }
  EXPECT_EQ(Sum, N * 0xfaL);
  free(X);
}
