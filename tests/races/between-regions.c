// LEVELS: -O0 -O2
// RUN: %build %races
// RUN: %run 2>&1 | count 0
// RUN: %fails %run depend 2>&1 | FileCheck %s --check-prefix=DEPEND
// RUN: %fails %run overlap 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: %fails %run update 2>&1 | FileCheck %s --check-prefix=UPDATE
// RUN: %fails %run unmap 2>&1 | FileCheck %s --check-prefix=UNMAP
// RUN: %fails %run read 2>&1 | FileCheck %s --check-prefix=READ
// RUN: %fails %run write 2>&1 | FileCheck %s --check-prefix=WRITE
// RUN: %fails %run free 2>&1 | FileCheck %s --check-prefix=FREE
// RUN: %fails %run grandchild 2>&1 | FileCheck %s --check-prefix=GRANDCHILD
// RUN: %fails %run memcpy 2>&1 | FileCheck %s --check-prefix=MEMCPY
// RUN: env OMP_TOOL=disabled %run read 2>&1 | FileCheck %s --check-prefix=NO-TOOL
// NO-TOOL: WARNING: {{.*}} races with 'nowait' regions are not checked

#include "Test.h"

enum { N = 128 };

static void dependences(void) {
  int V[N], W[N], Other;
  int *Listed = bug("depend") ? &Other : V;
#pragma omp target data map(alloc : V) map(from : W)
  {
#pragma omp target teams distribute parallel for nowait depend(out : V[0])
    for (int I = 0; I < N; ++I)
      V[I] = I;
#pragma omp target nowait depend(in : Listed[0]) depend(out : W)
    W[0] = 0;
#pragma omp target teams distribute parallel for nowait depend(inout : W)
    for (int I = 0; I < N; ++I)
      W[I] = 2 * V[I];
    // DEPEND: ERROR: AddressSanitizer: data-race on amdgpu device 0
    // DEPEND-NEXT: READ of size 512 at {{.*}} by a kernel
    // DEPEND-NEXT: #0 {{.*}} in dependences {{.*}}.c:[[#@LINE-3]]:
    // DEPEND: races with a WRITE by the target region at {{.*}}.c:[[#@LINE-11]]:
    // DEPEND-NEXT: #0 {{.*}} in dependences {{.*}}.c:[[#@LINE-10]]:
    // DEPEND: device copy of 'V'
    // DEPEND: HINT: {{.*}} add 'depend(inout: V)' to both
    if (bug("update")) {
#pragma omp target update from(W)
    }
    // UPDATE: HINT: nothing orders the 'target update' at {{.*}}.c:[[#@LINE-2]]:
    if (!bug("unmap")) {
#pragma omp taskwait depend(in : W)
    }
    // UNMAP: HINT: {{.*}} add a 'taskwait' before the end of the 'target data'
  }
  EXPECT_EQ(W[5], 10);
}

// Regions may share an array, as long as they share no element.
static void parts(void) {
  int V[N + 1] = {0}, Count = 0, Flag = 0;
#pragma omp target data map(V, Count, Flag)
#pragma omp taskgroup
  for (int Part = 0; Part < 2; ++Part) {
    int First = Part * (1 + bug("overlap"));
#pragma omp target teams distribute parallel for nowait map(Count, Flag)
    for (int I = First; I < N; I += 2) {
      V[I] = V[N] + I;
      Flag = 1;
#pragma omp atomic
      ++Count;
    }
    // OVERLAP: 8 bytes inside the 516-byte device copy of 'V'
  }
  EXPECT_EQ(Count + Flag, N + 1);
}

static void host(void) {
  int *In = iota(N), *Out = iota(N);
#pragma omp target teams distribute parallel for nowait map(In[0 : N])         \
    map(from : Out[0 : N / 2])
  for (int I = 0; I < N / 2; ++I)
    Out[I] = In[I] + 1;
  for (int I = N / 2; I < N; ++I)
    Out[I] = In[I] + 1;
  if (bug("read"))
    printf("%d\n", Out[3]);
  // READ: READ of size 4 at {{.*}} by thread T0
  // READ-NEXT: #0 {{.*}} in host {{.*}}.c:[[#@LINE-2]]:
  // READ: 12 bytes inside the 256-byte host copy of 'Out[0:N / 2]'
  // READ: HINT: nothing has waited for the target region at {{.*}}.c:[[#@LINE-11]]:
  if (bug("write"))
    In[7] = 0;
  // WRITE: races with the READ of a copy by the target region
  // WRITE: SUMMARY: AddressSanitizer: data-race {{.*}}.c:[[#@LINE-2]]:
  if (!bug("free")) {
#pragma omp taskwait
  }
  free(In);
  // FREE: FREE of {{.*}} by thread T0
  // FREE: SUMMARY: AddressSanitizer: data-race {{.*}}.c:[[#@LINE-2]]:
  free(Out);
}

static void tasks(void) {
  int A = 0, B = 0, C = 0;
#pragma omp parallel num_threads(2)
  {
#pragma omp single
    {
#pragma omp task depend(out : A) shared(A)
      A = 1;
#pragma omp target nowait map(A) depend(inout : A)
      A += 1;
#pragma omp task depend(in : A) shared(A, B)
      B = A;
#pragma omp target nowait map(C)
      C = 3;
    }
    EXPECT_EQ(B + C, 5);
#pragma omp barrier
#pragma omp masked
#pragma omp target nowait map(C)
    C = 4;
  }
  EXPECT_EQ(C, 4);

#pragma omp taskgroup
  {
#pragma omp task shared(A)
#pragma omp target nowait map(A)
    A = 7;
#pragma omp taskwait
    if (bug("grandchild"))
      printf("%d\n", A);
    // GRANDCHILD: SUMMARY: AddressSanitizer: data-race {{.*}}.c:[[#@LINE-1]]:
  }
  EXPECT_EQ(A, 7);
}

static void routines(void) {
  int Value = 5, *OnDevice = omp_target_alloc(sizeof(int), 0);
  omp_target_memcpy_async(OnDevice, &Value, sizeof(int), 0, 0, 0,
                          omp_get_initial_device(), 0, NULL);
  if (!bug("memcpy")) {
#pragma omp taskwait
  }
  omp_target_free(OnDevice, 0);
  // MEMCPY: races with the WRITE of a copy by the asynchronous copy
  // MEMCPY-NEXT: #0 {{.*}} in routines {{.*}}.c:[[#@LINE-7]]:
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  dependences();
  parts();
  host();
  tasks();
  routines();
  return 0;
}
