// RUN: %build_plain 2>&1 | count 0
// RUN: %run
// RUN: %build 2>&1 | count 0
// RUN: %run 2>&1 | count 0

#include "Test.h"

static void reductions(void) {
  int *A = iota(1000), Max = 0, Bins[8] = {0};
  double Sum = 0;
#pragma omp target teams distribute parallel for map(to : A[0 : 1000])         \
    reduction(+ : Sum, Bins[2 : 4]) reduction(max : Max)
  for (int I = 0; I < 1000; ++I) {
    Sum += A[I];
    Max = A[I] > Max ? A[I] : Max;
    ++Bins[2 + I % 4];
  }
  EXPECT_EQ(Sum, 499500);
  EXPECT_EQ(Max, 999);
  EXPECT_EQ(Bins[5], 250);
  free(A);
}

__attribute__((noinline)) static void addInParallel(int *Total, int Step) {
#pragma omp parallel for
  for (int I = 0; I < 20; ++I) {
#pragma omp atomic
    *Total += Step;
  }
}

// The main thread runs alone between the parallel regions.
static void genericMode(void) {
  int Out[3];
#pragma omp target teams distribute num_teams(3) thread_limit(64) map(Out)
  for (int Team = 0; Team < 3; ++Team) {
    int Total = Team;
    addInParallel(&Total, 1);
    Total *= 2;
#pragma omp parallel
#pragma omp masked
    addInParallel(&Total, 5);
    Out[Team] = Total;
  }
  EXPECT_EQ(Out[2], 144);
}

__attribute__((noinline)) static void increment(int *Bins, int Bin) {
  ++Bins[Bin];
}

// Stock LLVM 19 deletes this call.
static void calleeWritesTeamVariable(void) {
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

int main(void) {
  calleeWritesTeamVariable();
  reductions();
  genericMode();
}
