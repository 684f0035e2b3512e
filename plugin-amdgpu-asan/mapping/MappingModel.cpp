//===- MappingModel.cpp - What is mapped, and where -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MappingModel.h"

using namespace llvm;
using namespace omptarget_asan;

MappingModel::Access MappingModel::lock() {
  Access Known = {std::unique_lock(M), Contents};
  Locked.publish(Known->Map);
  return Known;
}

Expected<uint64_t> MappingModel::allocate(Device &D, uint64_t Size,
                                          MemoryKind Kind,
                                          uint64_t HostAddress) {
  Access Known = lock();
  Expected<Allocation &> A = Known->Memory.allocate(D, Size, Kind, HostAddress);
  if (!A)
    return A.takeError();
  Lowest = std::min(Lowest.load(), A->Block.Begin);
  Highest = std::max(Highest.load(), A->Block.End);
  return A->Object.Begin;
}

static Allocation *findLive(AllocationMap &Map, uint64_t Address) {
  Allocation *A = Map.find(Address);
  return A && !A->IsFreed && A->isFromAllocator() ? A : nullptr;
}

Expected<bool> MappingModel::free(uint64_t Address) {
  Access Known = lock();
  Allocation *A = findLive(Known->Map, Address);
  if (!A)
    return false;
  Known->Copied.forget(A->Block);
  if (Error E = Known->Memory.free(*A))
    return E;
  return true;
}

void MappingModel::annotate(uint64_t Address,
                            function_ref<void(Allocation &)> Edit) {
  Access Known = lock();
  if (Allocation *A = findLive(Known->Map, Address))
    Known->Map.edit(*A, Edit);
}

Error MappingModel::detach(Device &D) {
  Access Known = lock();
  Known->Mappings.forget(D);
  return Known->Memory.detach(D);
}
