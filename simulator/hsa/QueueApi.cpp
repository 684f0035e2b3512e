//===- QueueApi.cpp - HSA calls about queues ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/Queue.h"

using namespace amdgpusim;
using namespace llvm;

hsa_status_t hsa_queue_create(hsa_agent_t Agent, uint32_t Size,
                              hsa_queue_type32_t Type,
                              Queue::ErrorCallback OnError, void *Data,
                              uint32_t /*PrivateSegmentHint*/,
                              uint32_t /*GroupSegmentHint*/,
                              hsa_queue_t **Out) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  if (!Machine->isAgent(Agent))
    return HSA_STATUS_ERROR_INVALID_AGENT;
  if (!Out || !isPowerOf2_32(Size) || Size > Queue::MaxSize)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  std::optional<unsigned> Device = Machine->deviceOf(Agent);
  if (!Device)
    return HSA_STATUS_ERROR_INVALID_QUEUE_CREATION;

  std::optional<std::shared_ptr<Queue>> New = expectedToOptional(Queue::create(
      *Machine, *Device, std::max(Size, Queue::MinSize), Type, OnError, Data));
  if (!New)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  *Out = (*New)->handle();
  Machine->Queues.add(reinterpret_cast<uint64_t>(*Out), std::move(*New));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *Handle) {
  Runtime *Machine = Runtime::get();
  if (!Machine)
    return HSA_STATUS_ERROR_NOT_INITIALIZED;
  std::shared_ptr<Queue> Removed =
      Machine->Queues.remove(reinterpret_cast<uint64_t>(Handle));
  if (!Removed)
    return HSA_STATUS_ERROR_INVALID_QUEUE;
  Removed->close();
  return HSA_STATUS_SUCCESS;
}

static amd_queue_t &fieldsOf(const hsa_queue_t *Handle) {
  return *reinterpret_cast<amd_queue_t *>(const_cast<hsa_queue_t *>(Handle));
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t *Handle) {
  return __atomic_load_n(&fieldsOf(Handle).read_dispatch_id, __ATOMIC_ACQUIRE);
}

uint64_t hsa_queue_load_write_index_relaxed(const hsa_queue_t *Handle) {
  return __atomic_load_n(&fieldsOf(Handle).write_dispatch_id, __ATOMIC_RELAXED);
}

uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t *Handle,
                                           uint64_t Count) {
  return __atomic_fetch_add(&fieldsOf(Handle).write_dispatch_id, Count,
                            __ATOMIC_RELAXED);
}
