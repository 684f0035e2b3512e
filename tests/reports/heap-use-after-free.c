// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run unmapped 2>&1 | FileCheck %s --check-prefix=UNMAPPED
// RUN: %fails %run freed 2>&1 | FileCheck %s --check-prefix=FREED
// A block that has left the quarantine is still recognized.
// RUN: env LIBOMPTARGET_ASAN=quarantine_size_mb=0 %fails %run freed 2>&1 | FileCheck %s --check-prefix=FREED

#include "Test.h"

static int first(const int *OnDevice) {
  int Value;
#pragma omp target is_device_ptr(OnDevice) map(from : Value)
  Value = OnDevice[1];
  // UNMAPPED: ERROR: AddressSanitizer: heap-use-after-free on amdgpu device 0
  // UNMAPPED-NEXT: READ of size 4 at {{.*}} by team 0 thread 0
  // UNMAPPED-NEXT: #0 {{.*}} in first {{.*}}.c:[[#@LINE-3]]:
  return Value;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Table = iota(300), *Cached = NULL;
#pragma omp target data map(to : Table[0 : 300]) use_device_ptr(Table)
  {
    Cached = Table;
    EXPECT_EQ(first(Cached), 1);
  }
  // UNMAPPED: is 4 bytes inside the 1200-byte device copy of 'Table[0:300]'
  // UNMAPPED-NEXT: unmapped at {{.*}}.c:[[#@LINE-6]]:1 by thread T0 here:
  // UNMAPPED: {{^}}mapped (to) at {{.*}}.c:[[#@LINE-7]]:1 by thread T0 here:
  if (bug("unmapped"))
    first(Cached);

  int *Block = omp_target_alloc(40000, 0);
  omp_target_memcpy(Block, Table, 40, 0, 0, 0, omp_get_initial_device());
  EXPECT_EQ(first(Block), 1);
  omp_target_free(Block, 0);
  // FREED: ERROR: AddressSanitizer: heap-use-after-free
  // FREED: is 4 bytes inside the 40000-byte region from omp_target_alloc
  // FREED-NEXT: freed by thread T0 here:
  // FREED-NEXT: #0 {{.*}} in main {{.*}}.c:[[#@LINE-4]]:
  // FREED: allocated by thread T0 here:
  // FREED-NEXT: #0 {{.*}} in main {{.*}}.c:[[#@LINE-9]]:
  if (bug("freed"))
    first(Block);
  free(Table);
}
