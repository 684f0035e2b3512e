// ROCr leaves the pages of a large copy in the GPU's reach. A kernel that lacks
// their map clause is still reported, unless the program has given them to it.
// LEVELS: -O2
// RUN: %build %hsa
// RUN: %fails %rocm-sim -- %t 2>&1 | FileCheck %s
// RUN: %rocm-sim -- %t given-before 2>&1 | count 0
// RUN: %rocm-sim -- %t given-after 2>&1 | count 0
// RUN: %rocm-sim -- %t given-between 2>&1 | count 0

#include "HsaMemory.h"
#include "Test.h"

enum { Count = 1 << 20 };

/// As hipHostRegister does.
static void give(int *Values) {
  hsa_amd_svm_attribute_pair_t List[] = {
      {HSA_AMD_SVM_ATTRIB_GLOBAL_FLAG, HSA_AMD_SVM_GLOBAL_FLAG_FINE_GRAINED},
      {HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE_IN_PLACE, firstGpu().handle}};
  EXPECT_EQ(hsa_amd_svm_attributes_set(Values, Count * sizeof(int), List, 2),
            0);
}

static void increment(int *Values) {
#pragma omp target map(Values[ : Count])
  Values[1000] += 1;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Values = iota(Count), Value = 0;
  EXPECT_EQ(omp_get_num_devices(), 1);
  if (bug("given-before"))
    give(Values);
  increment(Values);
  if (bug("given-between"))
    give(Values);
  increment(Values);
  if (bug("given-after"))
    give(Values);

#pragma omp target map(from : Value) is_device_ptr(Values)
  // CHECK: ERROR: AddressSanitizer: unmapped-access
  // CHECK: #0 {{.*}}copied-pages.c:[[@LINE+1]]
  Value = Values[1000];
  EXPECT_EQ(Value, 1002);
  free(Values);
}
