// LEVELS: -O0 -O2
// RUN: %build %data
// RUN: %run 2>&1 | count 0
// RUN: %fails %run from 2>&1 | FileCheck %s --check-prefix=FROM
// RUN: %fails %run byte 2>&1 | FileCheck %s --check-prefix=BYTE
// RUN: %fails %run explicit 2>&1 | FileCheck %s --check-prefix=EXPLICIT
// RUN: %fails %run copied 2>&1 | FileCheck %s --check-prefix=COPIED
// RUN: %fails %run converted 2>&1 | FileCheck %s --check-prefix=CONVERTED
// RUN: %fails %run back 2>&1 | FileCheck %s --check-prefix=BACK
// RUN: %fails %run atomic 2>&1 | FileCheck %s --check-prefix=ATOMIC
// RUN: env LIBOMPTARGET_ASAN=detect_uninitialized=0 %expect_status 2 %run back 2>&1 \
// RUN:   | not grep ERROR

#include "Test.h"

static void from(void) {
  int N = opaque(100), *X = iota(N), Written = N - bug("from");
#pragma omp target data map(from : X[0 : N])
  {
#pragma omp target teams distribute parallel for
    for (int I = 0; I < Written; ++I)
      X[I] = I;
#pragma omp target teams distribute parallel for
    for (int I = 0; I < N; ++I)
      X[I] *= 2;
    // FROM: ERROR: AddressSanitizer: uninitialized-read on amdgpu device 0
    // FROM: HINT: nothing has written 'X[99:1]' on the device{{.*}} map(tofrom: X[0:N])
    // FROM: SUMMARY: AddressSanitizer: uninitialized-read {{.*}}.c:[[#@LINE-3]]:
  }
  EXPECT_EQ(X[N - 1], 198);
  free(X);
}

// Every value is legal once it is written, in every width.
static void everyByte(void) {
  enum { N = 256 };
  unsigned char Bytes[N];
  unsigned Words[N];
  int Skipped = bug("byte") ? 77 : -1;
  long Sum = 0;
#pragma omp target data map(alloc : Bytes) map(from : Words)
  {
#pragma omp target teams distribute parallel for
    for (int I = 0; I < N; ++I) {
      if (I != Skipped)
        Bytes[I] = I;
      Words[I] = 0x01010101U * I;
    }
#pragma omp target teams distribute parallel for reduction(+ : Sum)
    for (int I = 0; I < N; ++I)
      Sum += Bytes[I] + (Words[I] & 1);
    // BYTE: HINT: nothing has written 'Bytes[77:1]'
  }
  for (int I = 0; I < N; ++I)
    EXPECT_EQ(Words[I] >> 24, I);
#pragma omp target teams distribute parallel for reduction(+ : Sum)
  for (int I = 0; I < N; ++I)
    Sum += Words[I] == 0;
  EXPECT_EQ(Sum, 32769);
}

static void explicitly(void) {
  int *Values = iota(8), *A = omp_target_alloc(32, 0), Sum = 0;
  int *B = omp_target_alloc(32, 0), Count = 7 + bug("explicit");
  omp_target_memcpy(A, Values, 28, 0, 0, 0, omp_get_initial_device());
  omp_target_memcpy(B, A, 32, 0, 0, 0, 0);
#pragma omp target is_device_ptr(B) map(Sum)
  for (int I = 0; I < Count; ++I)
    Sum += B[I];
  // EXPLICIT: is 28 bytes inside the 32-byte region from omp_target_alloc
  // EXPLICIT: SUMMARY: AddressSanitizer: uninitialized-read {{.*}}.c:[[#@LINE-2]]:
  EXPECT_EQ(Sum, 21);
  omp_target_free(A, 0);
  omp_target_free(B, 0);
  free(Values);
}

struct Particle {
  char IsAlive;
  double Mass, Charge;
};

static double twice(double Value) { return 2 * Value; }

// To copy is no use, and the copy is uninitialized in turn.
static void copies(void) {
  enum { N = 16 };
  struct Particle Old[N], New[N] = {};
  int UsesCharge = bug("copied");
  double Sum = 0;
#pragma omp target data map(alloc : Old) map(New)
  {
#pragma omp target teams distribute parallel for
    for (int I = 0; I < N; ++I) {
      Old[I].IsAlive = 1;
      Old[I].Mass = I;
    }
#pragma omp target teams distribute parallel for
    for (int I = 0; I < N; ++I)
      New[I] = Old[I];
#pragma omp target teams distribute parallel for reduction(+ : Sum)
    for (int I = 0; I < N; ++I) {
      double Charge = New[I].Charge;
      Sum += UsesCharge ? Charge : New[I].Mass;
    }
    // COPIED: SUMMARY: AddressSanitizer: uninitialized-read {{.*}}.c:[[#@LINE-3]]:
  }
  struct Particle Last = New[N - 1];
  double Charge = Last.Charge;
  EXPECT_EQ(twice(bug("back") ? Charge : Last.Mass), 30);
  // BACK: on the host by thread T0
  // BACK: they were copied from the device at {{.*}}.c:[[#@LINE-21]]:
  // BACK: SUMMARY: AddressSanitizer: uninitialized-read
  EXPECT_EQ(Sum, 120);
}

static void atomic(void) {
  unsigned Count = 0;
  int Clears = !bug("atomic");
#pragma omp target map(from : Count)
  {
    if (Clears)
      Count = 0xfafafaf0;
#pragma omp parallel for
    for (int I = 0; I < 10; ++I)
#pragma omp atomic
      ++Count;
    // ATOMIC: SUMMARY: AddressSanitizer: uninitialized-read {{.*}}.c:[[#@LINE-1]]:
  }
  EXPECT_EQ(Count - 1, 0xfafafaf9);
}

// A converted value is only bad where it is used, also after a choice.
static void converted(void) {
  enum { N = 16 };
  float Gains[N];
  double Sum = 0;
  int Reads = opaque(1), Uses = bug("converted");
#pragma omp target teams distribute parallel for map(alloc : Gains)            \
    reduction(+ : Sum)
  for (int I = 0; I < N; ++I) {
    double Gain = Reads ? Gains[I] : 1.0;
    // CONVERTED: SUMMARY: AddressSanitizer: uninitialized-read {{.*}}.c:[[#@LINE-1]]:
    if (Uses)
      Sum += Gain;
  }
  EXPECT_EQ(Sum, 0);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  from();
  everyByte();
  explicitly();
  copies();
  atomic();
  converted();
}
