// libomptarget 22 has reports of its own, with the traces that OFFLOAD_TRACK_*
// ask for. A checked program gets only ours, and any other only those.
// REQUIRES: llvm-22
// ARCHS: gfx90a
// LEVELS: -O2
// DEFINE: %{traced} = env OFFLOAD_TRACK_ALLOCATION_TRACES=1 OFFLOAD_TRACK_NUM_KERNEL_LAUNCH_TRACES=4 LLVM_DISABLE_SYMBOLIZATION=1
// DEFINE: %{ours} = FileCheck %s --check-prefix=OURS --implicit-check-not=ERROR: --implicit-check-not=launch --implicit-check-not=Last
// DEFINE: %{theirs} = FileCheck %s --implicit-check-not=AddressSanitizer --check-prefix

// RUN: %build_device_only
// RUN: %{traced} %run 2>&1 | count 0
// RUN: %{traced} %fails %run fault 2>&1 | %{ours} -DKIND=null-dereference
// RUN: %fails %run fault 2>&1 | %{ours} -DKIND=null-dereference
// RUN: %{traced} %fails %run trap 2>&1 | %{ours} -DKIND=trap
// RUN: %{traced} LIBOMPTARGET_ASAN=halt_on_error=0 %fails %run trap 2>&1 | %{ours} -DKIND=trap
// RUN: %{traced} LIBOMPTARGET_ASAN=halt_on_error=0 %fails %run twice 2>&1 | %{ours} -DKIND=double-free
// OURS: ERROR: AddressSanitizer: [[KIND]]
// OURS: SUMMARY: AddressSanitizer: [[KIND]]

// RUN: %build_plain
// RUN: %{traced} %run 2>&1 | count 0
// RUN: %{traced} not --crash %run fault 2>&1 | %{theirs}=FAULT
// RUN: %{traced} not --crash %run trap 2>&1 | %{theirs}=TRAP
// RUN: %{traced} not --crash %run twice 2>&1 | %{theirs}=TWICE
// FAULT: Display kernel launch trace
// FAULT: OFFLOAD ERROR: memory access fault
// TRAP: OFFLOAD ERROR: execution interrupted by hardware trap
// TWICE: OFFLOAD ERROR: double-free of device memory
// TWICE: Last allocation of size 4 ->

#include "Test.h"

__attribute__((no_sanitize("address"), noinline)) static void
storeUnchecked(volatile int *Pointer) {
  *Pointer = 1;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Cell = omp_target_alloc(sizeof(int), 0);
  int *Target = bug("fault") ? NULL : Cell;
  int Traps = bug("trap");
#pragma omp target is_device_ptr(Target)
  {
    if (Traps)
      __builtin_trap();
    storeUnchecked(Target);
  }
  omp_target_free(Cell, 0);
  if (bug("twice"))
    omp_target_free(Cell, 0);
}
