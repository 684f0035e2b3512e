//===- Backlog.cpp - Records that are not yet reported --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backlog.h"
#include <poll.h>

using namespace omptarget_asan;

void Backlog::watch(const abi::Ring &Ring) { Rings = new Node{&Ring, Rings}; }

void Backlog::forget(const abi::Ring &Ring) {
  for (Node *Each = Rings; Each; Each = Each->Next)
    if (Each->Ring == &Ring)
      Each->Ring = nullptr;
}

bool Backlog::isEmpty() const {
  if (IsAbandoned)
    return true;
  for (const Node *Each = Rings; Each; Each = Each->Next)
    if (const abi::Ring *Ring = Each->Ring; Ring && Ring->hasUnread())
      return false;
  return !HoldsRecords;
}

void Backlog::await(llvm::function_ref<bool()> IsInVain) {
  constexpr int StepMilliseconds = 5, MaxSteps = 2000;
  ++NumWaiters;
  for (int Step = 0; Step < MaxSteps && !isEmpty() && !IsInVain(); ++Step)
    poll(nullptr, 0, StepMilliseconds);
  --NumWaiters;
}
