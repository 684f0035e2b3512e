// Memory that another library took from HSA.
// LEVELS: -O0 -O2
// RUN: %build %hsa
// RUN: %run 2>&1 | count 0
// RUN: %fails %run unannounced 2>&1 | FileCheck %s
// RUN: env LIBOMPTARGET_ASAN=allow_unmapped=1 %run unannounced

#include "Test.h"
#include <hsa/hsa_ext_amd.h>
#include <omptarget-asan.h>

static hsa_status_t allocateFrom(hsa_amd_memory_pool_t Pool, void *Result) {
  bool CanAllocate = false;
  hsa_amd_memory_pool_get_info(
      Pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED, &CanAllocate);
  if (!CanAllocate ||
      hsa_amd_memory_pool_allocate(Pool, 4096, 0, (void **)Result))
    return HSA_STATUS_SUCCESS;
  return HSA_STATUS_INFO_BREAK;
}

static hsa_status_t allocateOn(hsa_agent_t Agent, void *Result) {
  hsa_device_type_t Type;
  hsa_agent_get_info(Agent, HSA_AGENT_INFO_DEVICE, &Type);
  if (Type != HSA_DEVICE_TYPE_GPU)
    return HSA_STATUS_SUCCESS;
  return hsa_amd_agent_iterate_memory_pools(Agent, allocateFrom, Result);
}

static int *allocate(void) {
  int *Block = NULL;
  hsa_iterate_agents(allocateOn, (void *)&Block);
  return Block;
}

int main(int Argc, char **Argv) {
  chooseBug(Argc, Argv);
  int *Argument = allocate(), *Associated = allocate();
  int *Table[1] = {allocate()}, Host[4], Sum = 0;
  omp_target_associate_ptr(Host, Associated, sizeof(Host), 0, 0);
  if (!bug("unannounced"))
    ompx_asan_register_memory(Table[0], 4096);
#pragma omp target is_device_ptr(Argument) map(to : Table) map(Sum)
  {
    Argument[1] = 1;
    Host[2] = 2;
    Table[0][3] = 3;
    // CHECK: HINT: {{.*}}ompx_asan_register_memory
    // CHECK: SUMMARY: AddressSanitizer: unmapped-access {{.*}}.c:[[#@LINE-2]]:
    Sum = Argument[1] + Host[2] + Table[0][3];
  }
  EXPECT_EQ(Sum, 6);
  EXPECT_EQ(ompx_asan_unregister_memory(Table[0]), -bug("unannounced"));
}
