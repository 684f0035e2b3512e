// An APU's maps make checked copies, unless zero_copy=1.
// REQUIRES: simulator
// ARCHS: gfx942
// LEVELS: -O2

// RUN: %build -fsanitize-address-gpu-checks=data
// DEFINE: %{apu} = %amdgpu-sim --apu -- %t
// DEFINE: %{zero_copy} = env LIBOMPTARGET_ASAN=zero_copy=1

// RUN: env LIBOMPTARGET_ASAN=verbosity=1 %{apu} 2>&1 | FileCheck %s --check-prefix=OFF
// OFF: INFO: {{.*}}automatic zero-copy is off, {{.*}}; zero_copy=1 turns it on
// RUN: %fails %{apu} section 2>&1 | FileCheck %s --check-prefix=SECTION
// RUN: %fails %{apu} unmapped 2>&1 | FileCheck %s --check-prefix=UNMAPPED
// RUN: %fails %{apu} stale 2>&1 | grep "SUMMARY: AddressSanitizer: stale-read"

// RUN: %{zero_copy},verbosity=1 %{apu} 2>&1 | FileCheck %s --check-prefix=ON
// ON: INFO: {{.*}}automatic zero-copy is on
// RUN: %{zero_copy} %{apu} section 2>&1 | count 0
// RUN: %{zero_copy} %{apu} unmapped 2>&1 | count 0
// RUN: %{zero_copy} %{apu} stale 2>&1 | count 0
// RUN: %fails %{zero_copy} %{apu} block 2>&1 | FileCheck %s --check-prefix=BLOCK

// A card says nothing, and nor does an APU without XNACK.
// RUN: env HSA_XNACK=0 LIBOMPTARGET_ASAN=verbosity=1 %{apu} 2>&1 | not grep zero-copy
// RUN: env LIBOMPTARGET_ASAN=verbosity=1 %run 2>&1 | not grep zero-copy

#include "Test.h"

static int Step = 1;
#pragma omp declare target to(Step)

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Values = iota(100), *Other = iota(1);
  int Mapped = bug("section") ? 99 : 100, Count = 100 + bug("block");
  int UsesOther = bug("unmapped");
#pragma omp target data map(Values[0 : Mapped])
  {
    if (bug("stale"))
      Values[0] = 5;
#pragma omp target teams distribute parallel for map(Values[0 : Mapped])
    for (int I = 0; I < Count; ++I) {
      // SECTION: is 0 bytes after the 396-byte device copy of 'Values[0:Mapped]'
      // BLOCK:   is 0 bytes after the 400-byte host heap region
      // BLOCK:   HINT: the access is to element 100; 'Values' has elements 0 to 99.
      // BLOCK:   SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}apu.c:[[#@LINE+1]]:
      Values[I] += Step;
      // UNMAPPED: XNACK is on, so this GPU could reach it, but others cannot.
      // UNMAPPED: HINT: map what it points to
      if (UsesOther)
        Values[I] += *Other;
    }
  }
  EXPECT_EQ(Values[99], 100);
  EXPECT_EQ(Values[0], bug("stale") ? 6 : 1);
  free(Values);
  free(Other);
}
