// The stock libomptarget takes --apu for an MI300A, and maps without copies.
//
// REQUIRES: stand-in
// RUN: %stock_openmp --offload-arch=gfx942 %s -o %t %hsa
// RUN: %amdgpu-sim --apu %t | FileCheck %s --check-prefix=APU -DMAP=zero-copy
// RUN: env HSA_XNACK=0 %amdgpu-sim --apu %t \
// RUN:   | FileCheck %s --check-prefix=APU -DMAP=copy
// RUN: %amdgpu-sim --xnack %t | FileCheck %s --check-prefix=CARD -DMAP=copy
// RUN: env OMPX_APU_MAPS=1 %amdgpu-sim --xnack %t \
// RUN:   | FileCheck %s --check-prefix=CARD -DMAP=zero-copy
//
// APU:  MI300A has 3 pools, and a map is a [[MAP]]
// APU:  the host reads 7
// CARD: MI300X has 2 pools, and a map is a [[MAP]]
//
// RUN: %expect_status 125 %amdgpu-sim --apu --arch gfx90a %t 2>&1 \
// RUN:   | grep "needs gfx942, not 'gfx90a'"

#include "../support/HsaMemory.h"
#include <omp.h>
#include <stdio.h>
#include <string.h>

static hsa_status_t count(hsa_amd_memory_pool_t Pool, void *Count) {
  ++*(int *)Count;
  return HSA_STATUS_SUCCESS;
}

int main(void) {
  int Mapped = 0, *Block = omp_target_alloc(sizeof(int), 0);
#pragma omp target map(to : Mapped) is_device_ptr(Block)
  Mapped = *Block = 7;

  char Name[64];
  int Pools = 0;
  hsa_agent_get_info(firstGpu(),
                     (hsa_agent_info_t)HSA_AMD_AGENT_INFO_PRODUCT_NAME, Name);
  hsa_amd_agent_iterate_memory_pools(firstGpu(), count, &Pools);
  printf("%s has %d pools, and a map is a %s\n", Name, Pools,
         Mapped ? "zero-copy" : "copy");
  if (strstr(Name, "MI300A"))
    printf("the host reads %d\n", *Block);
}
