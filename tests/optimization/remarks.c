// A user learns from the device link why a check stayed in a loop, and can ask
// for statistics and debug output.
// DEFINE: %{clang} = %clang -O2 -fopenmp --offload-arch=gfx90a \
// DEFINE:   -Xarch_device -fsanitize=address
// RUN: %{clang} -c %s -o %t.o
// RUN: %{clang} -r %t.o -o %t -Rpass=asan-gpu -Rpass-missed=asan-gpu \
// RUN:   -Wl,--offload-opt=-omptarget-asan-stats \
// RUN:   -Wl,--offload-opt=-omptarget-asan-debug=asan-gpu-insert-checks 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='asan-gpu-hoist-checks: '
// RUN: %{clang} -r %t.o -o %t 2>&1 | count 0

// clang-format off
void sums(double *Out, double *In, int *Index, int N) {
#pragma omp target teams distribute parallel for map(Out[0:N], In[0:N], Index[0:N])
  for (int I = 0; I < N; ++I) {
    double Sum = 0;
    for (int J = 0; J < N; ++J) {
      // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} bounds check hoisted out of the loop
      int K = Index[J];
      // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} stays in the loop: the address does not advance by a fixed step
      Sum += In[K];
      if (J != I)
        // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} stays in the loop: not every iteration makes the access
        Sum /= In[J];
    }
    // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} stays in the loop: the number of iterations is not known
    for (int J = I; Index[J]; ++J)
      Sum *= 2;
    // CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} stays in the loop: the loop holds another loop
    Out[I] = Sum;
  }
}

// CHECK: asan-gpu-insert-checks: against an argument's bounds: store double
// CHECK: {{[1-9][0-9]*}} asan-gpu-hoist-checks {{ *}}- Checks hoisted out of a loop
