// Either access of a race may come second, so most checks take both orders.
// LEVELS: -O0 -O2
// RUN: %build %races
// RUN: %run 2>&1 | count 0
// RUN: %fails %run sum 2>&1 | FileCheck %s --check-prefix=SUM
// RUN: %fails %run largest 2>&1 | FileCheck %s --check-prefix=LARGEST
// RUN: %fails %run teams 2>&1 | FileCheck %s --check-prefix=TEAMS
// RUN: %fails %run scratch 2>&1 | FileCheck %s --check-prefix=SCRATCH
// RUN: %fails %run scatter 2>&1 | FileCheck %s --check-prefix=SCATTER
// RUN: %fails %run nowait 2>&1 | FileCheck %s --check-prefix=NOWAIT
// RUN: %fails %run single 2>&1 | FileCheck %s --check-prefix=SINGLE
// RUN: %fails %run alias 2>&1 | FileCheck %s --check-prefix=ALIAS
// RUN: %fails %run rows 2>&1 | FileCheck %s --check-prefix=ROWS
// RUN: %fails %run bytes 2>&1 | FileCheck %s --check-prefix=BYTES
// RUN: %fails %run heap 2>&1 | FileCheck %s --check-prefix=HEAP
// RUN: %fails %run generic 2>&1 | FileCheck %s --check-prefix=GENERIC
// RUN: %fails %run member 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: env LIBOMPTARGET_ASAN=detect_races=0 %run alias 2>&1 | count 0
// RUN: env LIBOMPTARGET_ASAN=0 %run alias 2>&1 | count 0

#include "Test.h"

enum { N = 256 };

static void sum(void) {
  int Sum = 0;
  if (!bug("sum"))
    return;
#pragma omp target parallel for map(Sum)
  for (int I = 0; I < N; ++I)
    Sum += I;
  // SUM: ERROR: AddressSanitizer: data-race on amdgpu device 0
  // SUM-NEXT: {{READ|WRITE}} of size 4 at {{.*}} by team 0 thread
  // SUM-NEXT: #0 {{.*}} in sum {{.*}}.c:[[#@LINE-3]]:
  // SUM: races with a {{READ|WRITE}} of size 4 by team 0 thread {{[0-9]+}} here:
  // SUM-NEXT: #0 {{.*}} in sum {{.*}}.c:[[#@LINE-5]]:
  // SUM-NEXT: #1 {{.*}} in target region {{.*}}.c:[[#@LINE-8]]:
  // SUM: 0 bytes inside the 4-byte device copy of 'Sum'
  // SUM: HINT: several threads update 'Sum'; add 'reduction(+: Sum)'
  // SUM: SUMMARY: AddressSanitizer: data-race {{.*}}.c:[[#@LINE-9]]:
}

static void largest(void) {
  double Most = 0;
  if (!bug("largest"))
    return;
#pragma omp target teams distribute map(Most) num_teams(4)
  for (int I = 0; I < N; ++I)
    if (Most < I)
      Most = I;
  // LARGEST: HINT: several teams update 'Most'; add 'reduction(max: Most)'
}

static void teams(void) {
  long Odd = 0;
  if (!bug("teams"))
    return;
#pragma omp target teams map(Odd) num_teams(4)
#pragma omp distribute parallel for reduction(+ : Odd)
  for (int I = 0; I < 4 * N; ++I)
    Odd += I & 1;
  // TEAMS: HINT: each team combines its own result into 'Odd'; add 'reduction(+: Odd)'
}

// The optimizer keeps Share in a register, which must not hide the race.
static void scratch(void) {
  int Out[2 * N];
  if (!bug("scratch"))
    return;
#pragma omp target teams distribute map(from : Out)
  for (int T = 0; T < 2; ++T) {
    int Share;
#pragma omp parallel for
    for (int I = 0; I < N; ++I) {
      Share = I / 2;
      Out[T * N + I] = Share;
    }
  }
  // SCRATCH: team-shared variable 'Share', declared at {{.*}}.c:[[#@LINE-7]]
  // SCRATCH: HINT: {{.*}} make 'Share' private
}

static void scatter(void) {
  int Bins[N] = {0}, Period = bug("scatter") ? N - 1 : N;
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    ++Bins[I % Period];
  // SCATTER: 0 bytes inside the 1024-byte device copy of 'Bins'
  // SCATTER: HINT: {{.*}} the same element of 'Bins'; use 'omp atomic'.
}

static void nowait(void) {
  int Out[N], Flip = bug("nowait") ? N - 1 : 0;
#pragma omp target teams num_teams(1) map(from : Out)
  {
    int Tile[N];
#pragma omp parallel
    {
#pragma omp for schedule(static) nowait
      for (int I = 0; I < N; ++I)
        Tile[I] = I;
#pragma omp for schedule(static)
      for (int I = 0; I < N; ++I)
        Out[I] = Tile[I ^ Flip];
    }
  }
  // NOWAIT-DAG: #0 {{.*}}.c:[[#@LINE-6]]:
  // NOWAIT-DAG: #0 {{.*}}.c:[[#@LINE-4]]:
  // NOWAIT: team-shared variable 'Tile'
  // NOWAIT: HINT: the 'nowait' at line [[#@LINE-11]] removed the barrier
}

static void single(void) {
  int Scale, Out[N];
  if (!bug("single"))
    return;
#pragma omp target parallel map(from : Scale, Out)
  {
#pragma omp single nowait
    Scale = 2;
#pragma omp for
    for (int I = 0; I < N; ++I)
      Out[I] = Scale * I;
  }
  // SINGLE: HINT: the 'nowait' at line [[#@LINE-6]] removed the barrier
}

// These two are free of races for some arguments.
static void smooth(const int *In, int *Out) {
#pragma omp target teams distribute parallel for
  for (int I = 1; I < N; ++I)
    Out[I] = In[I] + In[I - 1];
  // ALIAS: SUMMARY: AddressSanitizer: data-race {{.*}}.c:[[#@LINE-1]]:
}

static void fill(int *Grid, int Rows, int Columns, int Pitch) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int Row = 0; Row < Rows; ++Row)
    for (int Column = 0; Column < Columns; ++Column)
      Grid[Row * Pitch + Column] = Row;
  // ROWS: HINT: several threads write different values to the same element
}

static void arguments(void) {
  int *U = iota(N), *V = iota(N);
#pragma omp target data map(U[0 : N], V[0 : N])
  {
    // Enough launches for the stamps of the shadow to begin again.
    for (int Step = 0; Step < 20; ++Step)
      fill(V, 8, 16, opaque(16 + Step % 2));
    fill(V, 8, 16, opaque(16 - bug("rows")));
    smooth(U, bug("alias") ? U : V);
  }
  free(U);
  free(V);
}

static void bytes(void) {
  char Marks[N];
  int Stray = bug("bytes") ? 77 : 201;
#pragma omp target teams distribute parallel for map(from : Marks)
  for (int I = 0; I < N; ++I)
    Marks[I == 201 ? Stray : I] = (char)I;
  // BYTES: 77 bytes inside the 256-byte device copy of 'Marks'
}

// A write of the next byte must not displace the first one's record.
static void heap(void) {
  int Read = bug("heap") ? 0 : 2, Writes = 2, Seen = 0;
#pragma omp target map(Seen) thread_limit(128)
  {
    char *Flags = malloc(4);
    Flags[Read] = 0;
#pragma omp parallel num_threads(64)
    for (int Step = 0; Step <= Writes; ++Step)
      if (omp_get_thread_num() == 0 && Step < Writes)
        Flags[Step] = 1;
      else if (omp_get_thread_num() == 1 && Step == Writes)
        Seen = Flags[Read] == 1;
    free(Flags);
  }
  EXPECT_EQ(Seen, 0);
  // HEAP: races with a {{READ|WRITE}} of size 1 by team 0 thread
}

#pragma omp declare target
static int Last;
[[gnu::weak]] void record(int Value) { Last = Value; }
#pragma omp end declare target

static void generic(void) {
  int Writers = bug("generic") ? 2 : 1;
#pragma omp target thread_limit(128)
  {
    record(-1);
#pragma omp parallel
    {
      if (omp_get_thread_num() == 70)
        record(70);
#pragma omp barrier
      if (omp_get_thread_num() < Writers)
        record(omp_get_thread_num());
    }
    record(-2);
  }
  // GENERIC: races with a WRITE of size 4 by team 0 thread {{[01]}} here:
  // GENERIC-NEXT: #0 {{.*}} in record
  // GENERIC: global variable 'Last'
}

static void member(void) {
  struct {
    int *Data;
  } List = {iota(N + 1)};
  int Reach = bug("member");
#pragma omp target teams distribute parallel for map(List, List.Data[0 : N + 1])
  for (int I = 0; I < N; ++I)
    List.Data[I] += List.Data[I + Reach];
  // MEMBER: races with a {{READ|WRITE}} of size 4 by team
  // MEMBER: device copy of 'List.Data[0:N + 1]'
  free(List.Data);
}

// These are all in order.
static void constructs(void) {
  int Entered = 0, Seen = 0, Chain[N] = {}, Mine[N];
#pragma omp target parallel num_threads(N) map(Entered, Seen) map(from : Mine)
  {
    int IsLast;
#pragma omp critical
    IsLast = ++Entered == omp_get_num_threads();
    if (IsLast)
      Seen = Entered;
#pragma omp for ordered
    for (int I = 1; I < N; ++I) {
#pragma omp ordered
      Chain[I] = Chain[I - 1] + 1;
    }
#pragma omp for schedule(dynamic, 3)
    for (int I = 0; I < N; ++I)
      Mine[I] = Chain[N - 1 - I];
#pragma omp sections
    {
      Chain[0] = Mine[1];
#pragma omp section
      Chain[1] = Mine[0];
    }
    int Own = omp_get_thread_num();
#pragma omp parallel for
    for (int I = 0; I < 3; ++I)
      Mine[Own] += Chain[I];
  }
  EXPECT_EQ(Seen, Entered);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  sum();
  largest();
  teams();
  scratch();
  scatter();
  nowait();
  single();
  arguments();
  bytes();
  heap();
  generic();
  member();
  if (Argc == 1)
    constructs();
  return 0;
}
