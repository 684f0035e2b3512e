// LEVELS: -O0 -O2
// DEFINE: %{check} = %run 2>&1 | count 0 && \
// DEFINE: %fails %run twice 2>&1 | FileCheck %s --check-prefix=TWICE && \
// DEFINE: %fails %run interior 2>&1 | FileCheck %s --check-prefix=INTERIOR && \
// DEFINE: %fails %run host 2>&1 | FileCheck %s --check-prefix=HOST && \
// DEFINE: %fails %run mapped 2>&1 | FileCheck %s --check-prefix=MAPPED && \
// DEFINE: %fails %run libc 2>&1 | FileCheck %s --check-prefix=LIBC
// RUN: %build
// RUN: %{check}
// RUN: %build_device_only
// RUN: %{check}

#include "Test.h"

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Host = iota(8), *Block = omp_target_alloc(32, 0), *Victim = Block;
#pragma omp target enter data map(to : Host[0 : 8])
  if (bug("host"))
    Victim = Host;
  if (bug("mapped"))
    Victim = omp_get_mapped_ptr(Host, 0);
  if (bug("libc"))
    free(Block);
  // LIBC: HINT: {{.*}}omp_target_free
  // LIBC: SUMMARY: AddressSanitizer: bad-free {{.*}}.c:[[#@LINE-2]]:

  omp_target_free(Victim + bug("interior"), 0);
  // INTERIOR: is 4 bytes inside the 32-byte region from omp_target_alloc
  // INTERIOR: SUMMARY: AddressSanitizer: bad-free {{.*}}.c:[[#@LINE-2]]:
  // HOST: SUMMARY: AddressSanitizer: bad-free {{.*}}.c:[[#@LINE-3]]:
  // MAPPED: device copy of 'Host[0:8]'
  // MAPPED: SUMMARY: AddressSanitizer: bad-free {{.*}}.c:[[#@LINE-5]]:
  if (bug("twice"))
    omp_target_free(Block, 0);
  // TWICE: freed by thread T0 here:
  // TWICE-NEXT: #0 {{.*}}.c:[[#@LINE-9]]:
  // TWICE: SUMMARY: AddressSanitizer: double-free {{.*}}.c:[[#@LINE-3]]:
  free(Host);
}
