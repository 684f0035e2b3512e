//===- RingReader.cpp - The consumer of Queue.h's protocol ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RingReader.h"
#include "llvm/ADT/Sequence.h"

using namespace omptarget_asan;

static bool isWellFormed(const abi::Record &R) {
  return R.What.Kind <= abi::Fault::Last &&
         R.What.Access.type() <= abi::AccessInfo::Call &&
         (R.Site < abi::Queue::NumSites || R.Site == abi::Record::NoSite) &&
         R.Frames[0];
}

std::vector<abi::Record> RingReader::drain(Producers Kernels) {
  std::vector<abi::Record> Records;
  for (uint64_t Ticket :
       llvm::seq(Window.first(), Window.first() + Window.size())) {
    uint64_t Slot = Window.slotOf(Ticket);
    // Acquire: pairs with the release that published the record.
    bool IsPublished =
        R.Sequences[Slot].load<__ATOMIC_ACQUIRE>() == uint32_t(Ticket + 1);
    if (!IsPublished && Kernels == Producers::AreDone)
      break;
    if (!IsPublished || Window.isRead(Ticket))
      continue;
    Window.markRead(Ticket);
    HasRead = true;
    Records.push_back(R.Slots[Slot]);
    if (!isWellFormed(Records.back())) {
      Records.pop_back();
      ++NumCorrupt;
    }
  }
  Window.advance(R.Consumed);
  return Records;
}
