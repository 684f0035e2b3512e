// LEVELS: -O0 -O2
// REQUIRES: simulator
// RUN: %build %data
// DEFINE: %{run} = %amdgpu-sim --devices 2 -- %t
// RUN: %{run} 2>&1 | count 0
// RUN: %fails %{run} to 2>&1 | FileCheck %s --check-prefix=TO
// RUN: %fails %{run} count 2>&1 | FileCheck %s --check-prefix=RECOUNT
// RUN: %fails %{run} copy 2>&1 | FileCheck %s --check-prefix=COPY
// RUN: %fails %{run} fwrite 2>&1 | FileCheck %s --check-prefix=FWRITE
// RUN: %fails %{run} thread 2>&1 | FileCheck %s --check-prefix=THREAD
// RUN: %fails %{run} nowait 2>&1 | FileCheck %s --check-prefix=NOWAIT
// RUN: %fails %{run} peer 2>&1 | FileCheck %s --check-prefix=PEER
// RUN: %fails %{run} char 2>&1 | FileCheck %s --check-prefix=CHAR
// RUN: %fails %{run} word 2>&1 | FileCheck %s --check-prefix=WORD

// The read goes ahead, and the program finds its own result wrong.
// RUN: env LIBOMPTARGET_ASAN=halt_on_error=0:log_format=json \
// RUN:   %fails %{run} to 2>&1 | FileCheck %s --check-prefix=JSON
// JSON: "kind":"stale-read"
// JSON: got 5, expected 6

// RUN: echo 'variable:X' > %t.supp
// RUN: env LIBOMPTARGET_ASAN=suppressions=%t.supp %expect_status 2 %{run} to 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WAIVED --implicit-check-not=ERROR
// WAIVED: got 5, expected 6

#include "Test.h"
#include <thread>
#include <vector>

static const int N = 64;

static void increment(int *X) {
#pragma omp target teams distribute parallel for
  for (int I = 0; I < N; ++I)
    ++X[I];
}

static void to() {
  int *X = iota(N);
  if (bug("to")) { // NOLINT(bugprone-branch-clone)
#pragma omp target map(to : X[0 : N])
    ++X[5];
  } else {
#pragma omp target map(tofrom : X[0 : N])
    ++X[5];
  }
  EXPECT_EQ(X[4], 4);
  EXPECT_EQ(X[5], 6);
  // TO: ERROR: AddressSanitizer: stale-read
  // TO-NEXT: READ of size 4 at {{.*}} on the host by thread T0
  // TO: device 0 wrote 'X[5:1]' in the target region at {{.*}}.cpp:[[#@LINE-10]]:
  // TO: HINT: nothing copied it back, so map it 'tofrom' {{.*}} map(tofrom: X[0:N]).
  // TO: SUMMARY: AddressSanitizer: stale-read {{.*}}.cpp:[[#@LINE-5]]:
  free(X);
}

static void count() {
  int *X = iota(N);
#pragma omp target enter data map(to : X[0 : N])
  if (bug("count")) {
#pragma omp target enter data map(to : X[0 : N])
  }
  increment(X);
#pragma omp target exit data map(from : X[0 : N])
  EXPECT_EQ(X[0], 1);
  // RECOUNT: HINT: the 'exit data' at {{.*}}.cpp:[[#@LINE-2]]:1 copied nothing, because the reference count was 2.
  free(X);
}

static void readers() {
  int *X = iota(N), Copy[N];
  FILE *Sink = tmpfile();
#pragma omp target data map(to : X[0 : N])
  {
    increment(X);
#pragma omp target update from(X[0 : 8])
    memcpy(Copy, X, (8 + bug("copy")) * sizeof(int));
    // COPY: HINT: add 'target update from(X[8:56])' before the read.
    // COPY: SUMMARY: AddressSanitizer: stale-read {{.*}}.cpp:[[#@LINE-2]]:
    fwrite(X, sizeof(int), 8 + bug("fwrite"), Sink);
    // FWRITE: SUMMARY: AddressSanitizer: stale-read {{.*}}.cpp:[[#@LINE-1]]:
    int Last = 7 + bug("thread");
    std::thread([&] { EXPECT_EQ(X[Last], 8); }).join();
    // THREAD: on the host by thread T{{[1-9]}}
    // THREAD: SUMMARY: AddressSanitizer: stale-read {{.*}}.cpp:[[#@LINE-2]]:
  }
  EXPECT_EQ(Copy[7], 8);
  fclose(Sink);
  free(X);
}

// The host works on one half while a kernel does on the other.
static void halves() {
  int *X = iota(N);
#pragma omp target data map(to : X[0 : N])
  for (int Step = 1; Step <= 3; ++Step) {
#pragma omp target teams distribute parallel for nowait
    for (int I = 0; I < N / 2; ++I)
      ++X[I];
    for (int I = N / 2; I < N; ++I)
      ++X[I];
#pragma omp taskwait
    EXPECT_EQ(X[N / 2 - bug("nowait")], N / 2 + Step);
    // NOWAIT: SUMMARY: AddressSanitizer: stale-read {{.*}}.cpp:[[#@LINE-1]]:
  }
  free(X);
}

static void peers() {
  int *X = iota(N), First = 0;
#pragma omp target data map(to : X[0 : N]) device(0)
#pragma omp target data map(to : X[0 : N]) device(1)
  {
    increment(X);
#pragma omp target update from(X[0 : N]) device(0)
#pragma omp target update to(X[0 : N]) device(1) if (!bug("peer"))
#pragma omp target map(from : First) device(1)
    First = X[0];
    // PEER: ERROR: AddressSanitizer: stale-read on amdgpu device 1
    // PEER: device 0 wrote 'X[0:64]'
    // PEER: HINT: add 'target update from(X[0:64])' device(0), and then 'target update to(X[0:64])' device(1).
  }
  EXPECT_EQ(First, 1);
  free(X);
}

[[gnu::noinline]] static int scribble() {
  int Local[N] = {};
#pragma omp target map(to : Local)
  Local[1] = 1;
  return Local[0];
}

// What was stale is overwritten with the same value, freed, or out of scope.
static void legal() {
  for (int Round = 0; Round < 3; ++Round) {
    std::vector<int> Work(N);
    int *X = Work.data();
#pragma omp target data map(to : X[0 : N])
    increment(X);
    Work.assign(N, 0);
    EXPECT_EQ(Work[9], 0);
    EXPECT_EQ(scribble(), 0);
  }

  int *X = iota(N), Host = omp_get_initial_device();
  int *Raw = static_cast<int *>(omp_target_alloc(N * sizeof(int), 0));
  omp_target_memcpy(Raw, X, N * sizeof(int), 0, 0, 0, Host);
  X[3] = 30;
#pragma omp target is_device_ptr(Raw)
  Raw[4] = Raw[3];
  EXPECT_EQ(X[4], 4);
  omp_target_free(Raw, 0);
  free(X);
}

// 250 is also what unwritten bytes hold.
static void neighbours(int Fill) {
  int *Words = iota(N);
  auto *Bytes = reinterpret_cast<unsigned char *>(Words);
#pragma omp target data map(alloc : Words[0 : N])
  {
#pragma omp target
    Words[8] = Fill;
    if (bug("word"))
      EXPECT_EQ(Words[8], Fill);
    // WORD: SUMMARY: AddressSanitizer: stale-read {{.*}}.cpp:[[#@LINE-1]]:
#pragma omp target
    Bytes[2] = 1;
    EXPECT_EQ(Bytes[1], 0);
#pragma omp target
    Bytes[3] = Fill;
    EXPECT_EQ(Bytes[0], 0);
    if (bug("char"))
      EXPECT_EQ(Bytes[3], Fill);
    // CHAR: SUMMARY: AddressSanitizer: stale-read {{.*}}.cpp:[[#@LINE-1]]:
  }
  free(Words);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  to();
  count();
  readers();
  halves();
  peers();
  neighbours(250);
  legal();
}
