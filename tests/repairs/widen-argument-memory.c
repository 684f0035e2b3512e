// Without the repair, LLVM deletes the call.
// ARCHS: gfx90a
// LEVELS: -O2
// RUN: %build_plain && %run
// RUN: %build_plain %skip_in_link=widen-argument-memory && not %run

#include "Test.h"

__attribute__((noinline)) static void increment(int *Bins, int Bin) {
  ++Bins[Bin];
}

int main(void) {
  int Out[2], Shift = opaque(0);
#pragma omp target teams distribute num_teams(2) map(Out)
  for (int Team = 0; Team < 2; ++Team) {
    int Bins[8] = {0};
#pragma omp parallel for
    for (int I = 0; I < 8; ++I)
      increment(Bins, I + Shift);
    Out[Team] = Bins[7];
  }
  EXPECT_EQ(Out[1], 1);
}
