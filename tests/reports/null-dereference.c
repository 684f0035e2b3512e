// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run argument 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// RUN: %fails %run member 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: %fails %run mapped 2>&1 | FileCheck %s --check-prefix=MAPPED

#include "Test.h"

struct Settings {
  int Unused[5];
  int Scale;
  struct Settings *Next;
};

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  struct Settings Real = {{0}, 3, NULL};
  struct Settings *Chosen = bug("argument") ? NULL : &Real;
  int Count = opaque(40), Sum = 0, Follow = bug("member");
  // The optimizer hoists this load out of the loop, and drops its line.
#pragma omp target data map(to : Real)
#pragma omp target map(Sum)
  for (int I = 0; I < Count; ++I)
    Sum += I % Chosen->Scale;
  // ARGUMENT: ERROR: AddressSanitizer: null-dereference on amdgpu device 0
  // ARGUMENT-NEXT: READ of size 4 at 0x14 by team 0 thread 0
  // ARGUMENT: comes from 'Chosen', which was null when the target region at {{.*}}.c:[[#@LINE-5]]:1 began
  // ARGUMENT: SUMMARY: AddressSanitizer: null-dereference {{.*}}.c:[[#@LINE-4]]:
  EXPECT_EQ(Sum, 39);

#pragma omp target map(Real)
  if (Follow)
    Real.Next->Scale = 1;
  // MEMBER: WRITE of size 4 at 0x14
  // MEMBER: device copy of 'Real', mapped (tofrom) at {{.*}}.c:[[#@LINE-4]]:1
  // MEMBER: SUMMARY: AddressSanitizer: null-dereference {{.*}}.c:[[#@LINE-3]]:

  Chosen = bug("mapped") ? NULL : &Real;
#pragma omp target enter data map(to : Chosen[0 : 1])
  // MAPPED: READ of size 32 at 0x0 on the host by thread T0, which is copying 'Chosen[0:1]'
  // MAPPED: SUMMARY: AddressSanitizer: null-dereference {{.*}}.c:[[#@LINE-2]]:
}
