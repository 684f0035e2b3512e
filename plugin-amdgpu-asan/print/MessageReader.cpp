//===- MessageReader.cpp - The consumer of Print.h's protocol -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MessageReader.h"
#include "llvm/ADT/StringRef.h"
#include <atomic>

using namespace llvm;
using namespace omptarget_asan;
using abi::PrintRing;

std::string MessageReader::copy(uint64_t Slot, uint64_t Size) const {
  StringRef Slots(reinterpret_cast<char *>(Ring.words(Window.size())),
                  Window.size() * PrintRing::SlotSize);
  std::string Message = Slots.substr(Slot * PrintRing::SlotSize, Size).str();
  Message += Slots.take_front(Size - Message.size());
  return Message;
}

std::vector<std::string> MessageReader::drain() {
  if (!Ring.HasNews.load<__ATOMIC_ACQUIRE>())
    return {};
  // A message that the search misses sets the flag after we have cleared it.
  Ring.HasNews.store(0);
  std::atomic_thread_fence(std::memory_order_seq_cst);

  // Newest first: once we see a message, we see all that came before it.
  std::vector<std::string> Messages;
  for (uint64_t Ahead = Window.size(); Ahead--;) {
    uint64_t Ticket = Window.first() + Ahead, Slot = Window.slotOf(Ticket);
    // Acquire: pairs with the release that published the message.
    uint64_t Size = Ring.sizes()[Slot].load<__ATOMIC_ACQUIRE>();
    if (!Size)
      continue;
    Ring.sizes()[Slot].store(0);
    Size = std::min(Size, (Window.size() - Ahead) * PrintRing::SlotSize);
    Messages.push_back(copy(Slot, Size));
    for (uint64_t I = 0; I < PrintRing::slotsFor(Size); ++I)
      Window.markRead(Ticket + I);
  }
  std::reverse(Messages.begin(), Messages.end());
  Window.advance(Ring.Consumed);
  return Messages;
}
