// Memory that comes straight from HSA, as another GPU library's does. Link with
// %hsa, and call these only after OpenMP has started the runtime.

#ifndef TESTS_SUPPORT_HSAMEMORY_H
#define TESTS_SUPPORT_HSAMEMORY_H

#include <assert.h>
#include <hsa/hsa_ext_amd.h>

static inline hsa_status_t keepGpu(hsa_agent_t Agent, void *Gpu) {
  hsa_device_type_t Type = HSA_DEVICE_TYPE_CPU;
  hsa_agent_get_info(Agent, HSA_AGENT_INFO_DEVICE, &Type);
  *(hsa_agent_t *)Gpu = Agent;
  return Type == HSA_DEVICE_TYPE_GPU ? HSA_STATUS_INFO_BREAK
                                     : HSA_STATUS_SUCCESS;
}

static inline hsa_agent_t firstGpu(void) {
  hsa_agent_t Gpu = {0};
  hsa_status_t Status = hsa_iterate_agents(keepGpu, &Gpu);
  assert(Status == HSA_STATUS_INFO_BREAK);
  return Gpu;
}

static inline hsa_status_t keepPool(hsa_amd_memory_pool_t Pool, void *Out) {
  *(hsa_amd_memory_pool_t *)Out = Pool;
  return HSA_STATUS_INFO_BREAK;
}

/// As hipMalloc. Free it with hsa_amd_memory_pool_free.
static inline void *allocateVram(size_t Size) {
  hsa_amd_memory_pool_t Pool = {0};
  hsa_amd_agent_iterate_memory_pools(firstGpu(), keepPool, &Pool);
  void *Block = NULL;
  hsa_status_t Status = hsa_amd_memory_pool_allocate(Pool, Size, 0, &Block);
  assert(Status == HSA_STATUS_SUCCESS);
  return Block;
}

/// Sets the first GPU's access to the pages of a range. hipHostRegister gives
/// HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE_IN_PLACE.
static inline hsa_status_t setSvmAccess(void *Pointer, size_t Size,
                                        hsa_amd_svm_attribute_t Access) {
  hsa_amd_svm_attribute_pair_t Pair = {Access, firstGpu().handle};
  return hsa_amd_svm_attributes_set(Pointer, Size, &Pair, 1);
}

#endif // TESTS_SUPPORT_HSAMEMORY_H
