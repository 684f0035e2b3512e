// DEFINE: %{check} = %run 2>&1 | count 0 && \
// DEFINE: %fails %run team 2>&1 | FileCheck %s --check-prefix=TEAM && \
// DEFINE: %fails %run pointer 2>&1 | FileCheck %s --check-prefix=POINTER && \
// DEFINE: %fails %run static 2>&1 | FileCheck %s --check-prefix=STATIC && \
// DEFINE: %fails %run callee 2>&1 | FileCheck %s --check-prefix=CALLEE && \
// DEFINE: %fails %run dynamic 2>&1 | FileCheck %s --check-prefix=DYNAMIC
// RUN: %build
// RUN: %{check}
// RUN: env LIBOMPTARGET_SHARED_MEMORY_SIZE=68 %run dynamic
// RUN: %build -fsanitize-address-gpu-lds=global
// RUN: %{check}

#include "Test.h"

#pragma omp begin declare target
__attribute__((loader_uninitialized)) static int Tile[16];
#pragma omp allocate(Tile) allocator(omp_pteam_mem_alloc)

__attribute__((noinline)) static void add(int *Bins, int Bin) {
  ++Bins[Bin];
  // POINTER: is 4 bytes before the 32-byte team-shared variable 'Bins'
  // POINTER: SUMMARY: AddressSanitizer: shared-buffer-overflow {{.*}}.c:[[#@LINE-2]]:
}

__attribute__((noinline)) static int useTile(int Index) {
  Tile[Index] = Index;
  // STATIC: is 0 bytes after the 64-byte team-shared variable 'Tile', declared at {{.*}}.c:[[#@LINE-11]]
  // STATIC: SUMMARY: AddressSanitizer: shared-buffer-overflow {{.*}}.c:[[#@LINE-2]]:
  return ((volatile int *)Tile)[15];
}

static void fill(int *Row, int Count) {
#pragma omp parallel for
  for (int I = 0; I < Count; ++I)
    Row[I] = I;
  // CALLEE: is 0 bytes after the 24-byte team-shared variable 'Row'
  // CALLEE: SUMMARY: AddressSanitizer: shared-buffer-overflow {{.*}}.c:[[#@LINE-2]]:
}
#pragma omp end declare target

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int Team = bug("team"), Pointer = bug("pointer"), Static = bug("static");
  int Dynamic = bug("dynamic");
  int Out[2];
#pragma omp target teams distribute num_teams(2) map(Out)
  for (int T = 0; T < 2; ++T) {
    int Bins[8] = {0};
#pragma omp parallel for
    for (int I = 0; I < 8; ++I) {
      Bins[I + Team] += T;
      // TEAM: is 0 bytes after the 32-byte team-shared variable 'Bins', declared at {{.*}}.c:[[#@LINE-4]]
      // TEAM: SUMMARY: AddressSanitizer: shared-buffer-overflow {{.*}}.c:[[#@LINE-2]]:
      add(Bins, I - Pointer);
    }
    Out[T] = Bins[7] + useTile(15 + Static);
  }
  EXPECT_EQ(Out[0], 16);
  EXPECT_EQ(Out[1], 17);

  int Count = 6 + bug("callee");
#pragma omp target teams num_teams(1) map(Out)
  {
    int Row[6];
    fill(Row, Count);
    Out[0] = Row[5];
  }
  EXPECT_EQ(Out[0], 5);

#pragma omp target ompx_dyn_cgroup_mem(64) map(Out)
  {
    volatile int *Buffer = llvm_omp_target_dynamic_shared_alloc();
    Buffer[15 + Dynamic] = 9;
    // DYNAMIC: is 0 bytes after the 64-byte dynamic team-shared memory
    // DYNAMIC: SUMMARY: AddressSanitizer: shared-buffer-overflow {{.*}}.c:[[#@LINE-2]]:
    Out[0] = Buffer[15 + Dynamic];
  }
  EXPECT_EQ(Out[0], 9);
}
