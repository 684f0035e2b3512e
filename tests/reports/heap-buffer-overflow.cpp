// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run after 2>&1 | FileCheck %s --check-prefix=AFTER
// RUN: %fails %run before 2>&1 | FileCheck %s --check-prefix=BEFORE
// RUN: %fails %run byte 2>&1 | FileCheck %s --check-prefix=BYTE
// RUN: %fails %run straddle 2>&1 | FileCheck %s --check-prefix=STRADDLE
// RUN: %fails %run far 2>&1 | FileCheck %s --check-prefix=FAR
// RUN: %fails %run member 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: %fails %run attached 2>&1 | FileCheck %s --check-prefix=ATTACHED

#include "Test.h"

__attribute__((noinline)) void axpy(int N, int Extra, double *X, double *Y) {
#pragma omp target teams distribute parallel for num_teams(4) thread_limit(64) \
    map(to : X[0 : N]) map(tofrom : Y[0 : N + Extra])
  for (int I = 0; I < N + Extra; ++I)
    Y[I] += 2 * X[I];
  // AFTER: =={{[0-9]+}}==ERROR: AddressSanitizer: heap-buffer-overflow on amdgpu device 0 at pc [[PC:0x[0-9a-f]+]]
  // AFTER-NEXT: READ of size 8 at [[ADDRESS:0x[0-9a-f]+]] by team 3 thread 8 (and 23 more times)
  // AFTER-NEXT: {{^    }}#0 [[PC]] in axpy(int, int, double*, double*) {{.*}}.cpp:[[#BUG:@LINE-3]]:17
  // AFTER-NEXT: {{^    }}#1 0x{{[0-9a-f]+}} in target region {{.*}}.cpp:[[#MAP:BUG-3]]:1
  // AFTER-EMPTY:
  // AFTER-NEXT: [[ADDRESS]] is 0 bytes after the 1600-byte device copy of 'X[0:N]'
  // AFTER-NEXT: mapped (to) at {{.*}}.cpp:[[#MAP]]:1 by thread T0 here:
  // AFTER-NEXT: #0 0x{{[0-9a-f]+}} in axpy(int, int, double*, double*) {{.*}}.cpp:[[#MAP]]:1
  // AFTER-NEXT: #1 0x{{[0-9a-f]+}} in main {{.*}}.cpp:
  // AFTER-EMPTY:
  // AFTER-NEXT: HINT: the access is to element 200; the map clause covers elements 0 to 199
  // AFTER-NEXT: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.cpp:[[#BUG]]:17 in axpy(int, int, double*, double*)
}

struct Grid {
  int Unmapped, Width, Height, AlsoUnmapped;
  int *Cells;
};

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  double X[200] = {1}, Y[224] = {};
  axpy(opaque(200), 24 * bug("after"), X, Y);
  EXPECT_EQ(Y[0], 2);

  int *A = iota(200), Sum = 0;
  int Index = 100 - bug("before") + 20000 * bug("far");
#pragma omp target map(to : A[100 : 50]) map(from : Sum)
  Sum = A[Index];
  // BEFORE: is 4 bytes before the 200-byte device copy of 'A[100:50]'
  // BEFORE: HINT: the access is to element 99; the map clause covers elements 100 to 149
  // BEFORE: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.cpp:[[#@LINE-3]]:
  // FAR: is 79800 bytes after the 200-byte device copy of 'A[100:50]'
  // FAR: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.cpp:[[#@LINE-5]]:
  EXPECT_EQ(Sum, 100);

  char *Text = (char *)A;
  int Last = 12 + bug("byte"), Word = 2 + bug("straddle");
#pragma omp target map(Text[0 : 13])
  {
    Text[Last] = 1;
    // BYTE: WRITE of size 1
    // BYTE: is 0 bytes after the 13-byte device copy of 'Text[0:13]'
    ((int *)Text)[Word] = 7;
    // STRADDLE: WRITE of size 4 at 0x[[#%x,BEGIN:]] by team 0 thread 0{{$}}
    // STRADDLE: 0x[[#%x,BEGIN+1]] is 0 bytes after the 13-byte device copy
  }
  EXPECT_EQ(A[2], 7);

  alignas(16) Grid G = {0, 3, 4, 0, A};
  int Member = bug("member"), Cell = 9 + bug("attached");
#pragma omp target map(to : G.Width, G.Height) map(from : Sum)
  Sum = Member ? G.Unmapped : G.Width * G.Height;
  // The padding that keeps the members aligned is no part of them.
  // MEMBER: is 4 bytes before the 8-byte device copy of 'G.Width, G.Height'
  // MEMBER-NEXT: mapped (to) at {{.*}}.cpp:[[#@LINE-4]]:1
  EXPECT_EQ(Sum, 12);
#pragma omp target map(to : G, G.Cells[0 : 10]) map(from : Sum)
  Sum = G.Cells[Cell];
  // ATTACHED: is 0 bytes after the 40-byte device copy of 'G.Cells[0:10]'
  // ATTACHED: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}.cpp:[[#@LINE-2]]:
  EXPECT_EQ(Sum, 9);
  free(A);
}
