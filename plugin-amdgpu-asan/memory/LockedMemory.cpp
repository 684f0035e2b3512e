//===- LockedMemory.cpp - Host memory that devices can reach --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LockedMemory.h"

using namespace omptarget_asan;

void LockedMemory::lock(void *HostPointer, Range OnDevice) {
  Lock Guard(M);
  Unpublished.emplace(HostPointer, OnDevice);
}

void LockedMemory::unlock(void *HostPointer) {
  Lock Guard(M);
  if (auto Entry = Published.extract(HostPointer))
    Withdrawn.push_back(Entry.mapped());
  else
    Unpublished.extract(HostPointer);
}

void LockedMemory::publish(AllocationMap &Map) {
  Lock Guard(M);
  for (Range R : std::exchange(Withdrawn, {}))
    Map.removeForeign(R.Begin);
  for (const auto &[HostPointer, R] : Unpublished)
    Map.addForeign(R);
  Published.merge(Unpublished);
}
