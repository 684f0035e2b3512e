// The optimizer makes one load of the two, which has no line of its own. Its
// report names their condition, not the statement that uses the result.
// RUN: %build
// RUN: %run
// RUN: %fails %run wrap 2>&1 | FileCheck %s

#include "Test.h"

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int N = opaque(64), Last = N - 1 + bug("wrap");
  int *In = iota(N), *Out = iota(N);
#pragma omp target teams distribute parallel for map(to : In[0 : N])           \
    map(from : Out[0 : N])
  for (int I = 0; I < N; ++I) {
    int Left;
    // CHECK: SUMMARY: AddressSanitizer: heap-buffer-overflow {{.*}}merged-accesses.c:{{18|21}}:
    if (I > 0)
      Left = In[I - 1];
    else
      Left = In[Last];
    Out[I] = Left;
  }
  EXPECT_EQ(Out[0], N - 1);
  free(In);
  free(Out);
  return 0;
}
