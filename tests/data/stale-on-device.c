// LEVELS: -O0 -O2
// RUN: %build %data
// RUN: %run 2>&1 | count 0
// RUN: %fails %run element 2>&1 | FileCheck %s --check-prefix=ELEMENT
// RUN: %fails %run count 2>&1 | FileCheck %s --check-prefix=RECOUNT
// RUN: %fails %run global 2>&1 | FileCheck %s --check-prefix=GLOBAL
// RUN: %fails %run member 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: %fails %run clobber 2>&1 | FileCheck %s --check-prefix=CLOBBER
// RUN: %fails %run large 2>&1 | FileCheck %s --check-prefix=LARGE
// RUN: env LIBOMPTARGET_ASAN=detect_stale=0 %expect_status 2 %run element

#include "Test.h"

static void element(void) {
  int N = opaque(1000), Sum = 0, *U = iota(N);
#pragma omp target data map(to : U[0 : N])
  {
    U[501] = 0;
    // The same value again, and a part that no kernel reads.
    U[502] = 502;
    U[900] = 0;
    if (!bug("element")) {
#pragma omp target update to(U[501 : 1])
    }
#pragma omp target teams distribute parallel for reduction(+ : Sum)
    for (int I = 500; I < 503; ++I)
      Sum += U[I];
    // ELEMENT: ERROR: AddressSanitizer: stale-read on amdgpu device 0
    // ELEMENT-NEXT: READ of size 4
    // ELEMENT: the host wrote 'U[501:1]' after {{.*}}.c:[[#@LINE-14]]:1 and before {{.*}}.c:[[#@LINE-5]]:
    // ELEMENT-NEXT: #0 {{.*}}.c:[[#@LINE-13]]:
    // ELEMENT: device copy of 'U[0:N]'
    // ELEMENT: HINT: add 'target update to(U[501:1])' after the host's write.
    // ELEMENT: SUMMARY: AddressSanitizer: stale-read {{.*}}.c:[[#@LINE-7]]:
  }
  EXPECT_EQ(Sum, 1002);
  free(U);
}

static void count(void) {
  int N = opaque(8), First = 0, *U = iota(N);
#pragma omp target enter data map(to : U[0 : N])
  U[0] = 7;
  if (!bug("count")) {
#pragma omp target exit data map(release : U[0 : N])
  }
#pragma omp target map(to : U[0 : N]) map(from : First)
  First = U[0];
  // RECOUNT: HINT: the target region at {{.*}}.c:[[#@LINE-2]]:1 copied nothing, because the reference count was 1. Write map(always, to: U[0:N])
  // RECOUNT: SUMMARY: AddressSanitizer: stale-read {{.*}}.c:[[#@LINE-2]]:
  EXPECT_EQ(First, 7);
  free(U);
}

int Scale = 1;
const char *Label = "a pointer that differs from the start";
#pragma omp declare target(Scale, Label)

static void global(void) {
  int Result = 0;
  if (!bug("global")) {
#pragma omp target update to(Scale)
  }
#pragma omp target map(from : Result)
  Result = Label[0] * Scale;
  // GLOBAL: HINT: add 'target update to(Scale)'
  // GLOBAL: SUMMARY: AddressSanitizer: stale-read {{.*}}.c:[[#@LINE-2]]:
  EXPECT_EQ(Result, 3L * 'a');
}

struct Mesh {
  int *Old, *New, Step;
};

static void member(void) {
  struct Mesh M = {iota(8), iota(8), 0};
  int *A = M.Old, *B = M.New, Result = 0;
#pragma omp target data map(to : M, M.Old[0 : 8], M.New[0 : 8])
  {
    // Each side swaps its own pointers.
#pragma omp target
    {
      int *Next = M.New;
      M.New = M.Old;
      M.Old = Next;
    }
    M.Old = B;
    M.New = A;
    ++M.Step;
    if (!bug("member")) {
#pragma omp target update to(M.Step)
    }
#pragma omp target map(from : Result)
    Result = M.Old[3] + M.Step;
    // MEMBER: HINT: add 'target update to(M.Step)'
    // MEMBER: SUMMARY: AddressSanitizer: stale-read {{.*}}.c:[[#@LINE-2]]:
  }
  EXPECT_EQ(Result, 4);
  free(A);
  free(B);
}

static void clobber(void) {
  int N = opaque(8), Last = 0, *U = iota(N), Part = bug("clobber") ? N : 4;
#pragma omp target data map(to : U[0 : N])
  {
#pragma omp target
    U[7] = 70;
#pragma omp target update to(U[0 : Part])
#pragma omp target map(from : Last)
    Last = U[7];
    // CLOBBER: device 0 wrote 'U[7:1]' in the target region at {{.*}}.c:[[#@LINE-5]]:
    // CLOBBER: HINT: the 'target update' at {{.*}}.c:[[#@LINE-4]]:1 copied the host's old value over it.
  }
  EXPECT_EQ(Last, 70);
  free(U);
}

// Only its dirty pages are compared.
static void large(void) {
  int N = opaque(1 << 20), Last = 0, *U = iota(N);
#pragma omp target data map(to : U[0 : N])
  for (int Step = 0; Step < 2; ++Step) {
    U[N - 1] += Step * bug("large");
#pragma omp target map(from : Last)
    Last = U[N - 1];
    // LARGE: HINT: add 'target update to(U[1048575:1])'
  }
  EXPECT_EQ(Last, N - 1);
  free(U);
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  // Before the device is first used.
  Scale = 3;
  element();
  count();
  global();
  member();
  clobber();
  large();
}
