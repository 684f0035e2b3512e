// The report names the variable with host ASan's help and without it.
// RUN: %build
// RUN: %run 2>&1 | count 0
// RUN: %fails %run argument 2>&1 | FileCheck %s --check-prefixes=ARGUMENT,HOST
// RUN: %fails %run member 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: %build_device_only
// RUN: %run 2>&1 | count 0
// RUN: %fails %run argument 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// RUN: %fails %run member 2>&1 | FileCheck %s --check-prefix=MEMBER

#include "Test.h"

struct Mesh {
  int Count;
  int *Density;
};

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *In = iota(64), *Work = iota(64), *Other = iota(64), Sum = 0;
#pragma omp target data map(Work[0 : 64]) if (!bug("argument"))
#pragma omp target teams distribute parallel for map(to : In[0 : 64])
  for (int I = 0; I < 64; ++I)
    Work[I] = I < 64 * Argc ? 2 * In[I] : Other[I];
  // ARGUMENT: ERROR: AddressSanitizer: unmapped-access on amdgpu device 0
  // ARGUMENT-NEXT: WRITE of size 4 at {{.*}} by team {{[0-9]+}} thread {{[0-9]+}} (and 63 more times)
  // ARGUMENT-NEXT: #0 {{.*}} in main {{.*}}.c:[[#@LINE-3]]:
  // ARGUMENT: is a host address, which the device was never given
  // ARGUMENT-NEXT: comes from 'Work', which had no device copy when the target region at {{.*}}.c:[[#@LINE-7]]:1 began
  // ARGUMENT-DAG: map(Work[0:count])
  // HOST-DAG: bytes inside the 256-byte host heap region
  EXPECT_EQ(Work[63], 126);

  struct Mesh M = {64, In};
#pragma omp target data map(to : M)
#pragma omp target data map(to : M.Density[0 : 64]) if (!bug("member"))
#pragma omp target map(Sum)
  Sum = M.Density[M.Count - 1];
  // MEMBER: ERROR: AddressSanitizer: unmapped-access
  // MEMBER: it probably comes from 'M.Density', which holds the host's address
  // MEMBER-NEXT: mapped (to) at {{.*}}.c:[[#@LINE-6]]:1
  // MEMBER: SUMMARY: AddressSanitizer: unmapped-access {{.*}}.c:[[#@LINE-4]]:
  EXPECT_EQ(Sum, 63);
  free(In);
  free(Work);
  free(Other);
}
