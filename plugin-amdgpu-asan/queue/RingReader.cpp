//===- RingReader.cpp - The consumer of Queue.h's protocol ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RingReader.h"

using namespace omptarget_asan;

static bool isWellFormed(const abi::Record &R) {
  return R.What.Kind <= abi::Fault::Last &&
         R.What.Access.type() <= abi::AccessInfo::Call &&
         (R.Site < abi::Queue::NumSites || R.Site == abi::Record::NoSite) &&
         R.Frames[0];
}

std::vector<abi::Record> RingReader::drain() {
  constexpr uint32_t Capacity = abi::Ring::Capacity;
  std::vector<abi::Record> Records;
  for (uint32_t Ticket = Consumed; Ticket != Consumed + Capacity; ++Ticket) {
    uint32_t Slot = Ticket % Capacity;
    // Acquire: pairs with the release that published the record.
    if (R.Sequences[Slot].load<__ATOMIC_ACQUIRE>() != Ticket + 1 ||
        ReadAhead[Slot])
      continue;
    ReadAhead[Slot] = true;
    Records.push_back(R.Slots[Slot]);
    if (!isWellFormed(Records.back())) {
      Records.pop_back();
      ++NumCorrupt;
    }
  }

  if (ReadAhead[Consumed % Capacity]) {
    for (; ReadAhead[Consumed % Capacity]; ++Consumed)
      ReadAhead[Consumed % Capacity] = false;
    // Release: we have copied the records before their slots are reused.
    R.Consumed.store<__ATOMIC_RELEASE>(Consumed);
  }
  return Records;
}
