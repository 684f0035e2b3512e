// Without the repair, what the kernel keeps does not survive the call on 22.
// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build && %run
// RUN: %if llvm-22 %{ %build %skip_in_link=drop-nobuiltin && not %run %}

#include "Test.h"

enum { Count = 64 };

/// With checks of its own it would be inlined. It uses the first registers that
/// a callee must save, as a long function does.
__attribute__((noinline, no_sanitize("address"))) static int
pick(const int *Values, int Which) {
  int Chosen = Values[Which] + Which;
#ifdef __AMDGPU__
  __asm__(".irp N,40,41,42,43\n v_mov_b32 v\\N, 0\n .endr"
          : "+v"(Chosen)
          :
          : "v40", "v41", "v42", "v43");
#endif
  return Chosen;
}

int main(void) {
  int Values[Count] = {0}, Out[Count] = {0};
#pragma omp target teams distribute parallel for map(Out) num_teams(1)
  for (int I = 0; I < Count; ++I)
    Out[I] = pick(Values, I) + pick(Values, 1);
  EXPECT_EQ(Out[5], 6);
}
