// What OpenMP orders, or allows, gives no report, also beside the data checks
// and where the order comes from a file that has no race checks.
// LEVELS: -O0 -O2
// RUN: %clang -g -fopenmp --offload-arch=%arch %level -fsanitize=address -DUNCHECKED -c %s -o %t.o
// RUN: %build -fsanitize-address-gpu-checks=all %t.o
// RUN: %run 2>&1 | count 0

#include <omp.h>

#pragma omp declare target
void meet();
#pragma omp end declare target
void waitForTasks();

#ifdef UNCHECKED

void meet() {
#pragma omp barrier
}
void waitForTasks() {
#pragma omp taskwait
}

#else

#include "Test.h"

constexpr int N = 128;

static void barrierElsewhere() {
  int Ring[N], Out[N];
#pragma omp target parallel num_threads(N) map(from : Ring, Out) nowait
  {
    int Own = omp_get_thread_num();
    Ring[Own] = Own;
    meet();
    Out[Own] = Ring[(Own + 1) % omp_get_num_threads()];
  }
  waitForTasks();
  EXPECT_EQ(Out[0], 1);
}

struct Pair {
  int Low, High;
};
#pragma omp declare reduction(span                                             \
:Pair : omp_out = {omp_out.Low < omp_in.Low ? omp_out.Low : omp_in.Low,        \
                       omp_out.High + omp_in.High})                            \
    initializer(omp_priv = omp_orig)

static void reductions() {
  int Sum = 0, Rows[4], Last = 0;
  Pair Span = {9, 0};
#pragma omp target teams distribute parallel for reduction(+ : Sum)            \
    reduction(span : Span) lastprivate(Last) num_teams(4)
  for (int I = 0; I < 4 * N; ++I) {
    Sum += Last = 1;
    Span.High += 2;
  }
  EXPECT_EQ(Sum + Span.High, 12 * N);

#pragma omp target teams distribute map(from : Rows) num_teams(2)
  for (int Row = 0; Row < 4; ++Row) {
    int Total = Row;
#pragma omp parallel for reduction(+ : Total)
    for (int I = 0; I < N; ++I)
      Total += 1;
    Rows[Row] = Total;
  }
  EXPECT_EQ(Rows[3], N + 3);
}

static void sameValues() {
  bool Changed = false;
  Pair Both = {};
  int Count = 0;
#pragma omp target teams distribute parallel for map(Changed, Both, Count)
  for (int I = 0; I < 4 * N; ++I) {
    Changed = true;
    Both = Pair{1, 2};
#pragma omp atomic
    ++Count;
  }
  EXPECT_EQ(Changed + Both.High + Count, 4 * N + 3);
}

// The last team to finish adds up what the others have left.
static void releaseAndAcquire() {
  int Parts[8], Done = 0, Total = 0;
#pragma omp target teams num_teams(8) map(from : Parts) map(Done, Total)
  {
#pragma omp parallel
    if (omp_get_thread_num() == 0)
      Parts[omp_get_team_num()] = 1;
    int Before;
#pragma omp atomic capture acq_rel
    Before = Done++;
    if (Before == omp_get_num_teams() - 1) {
#pragma omp parallel for reduction(+ : Total)
      for (int Team = 0; Team <= Before; ++Team)
        Total += Parts[Team];
    }
  }
  EXPECT_EQ(Total, Done);
}

// More than the quarantine holds, so that threads get each other's chunks.
static void reusedMemory() {
  int Out[N];
#pragma omp target teams distribute map(from : Out) num_teams(8)
  for (int I = 0; I < N; ++I) {
    int *Block = static_cast<int *>(malloc(1 << 17));
    Block[0] = I;
    Out[I] = opaque(Block[0]);
    free(Block);
  }
  EXPECT_EQ(Out[N - 1], N - 1);
}

static void taskReduction() {
  double Sum = 1;
#pragma omp taskgroup task_reduction(+ : Sum)
  {
#pragma omp target in_reduction(+ : Sum) nowait
    Sum += 2;
  }
  EXPECT_EQ(Sum, 3);
}

int main() {
  taskReduction();
  barrierElsewhere();
  reductions();
  sameValues();
  releaseAndAcquire();
  reusedMemory();
}

#endif
