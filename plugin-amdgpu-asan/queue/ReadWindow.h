//===- ReadWindow.h - Which slots of a ring the host has read ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_QUEUE_READWINDOW_H
#define OMPTARGET_ASAN_QUEUE_READWINDOW_H

#include "llvm/ADT/BitVector.h"

namespace omptarget_asan {

/// Producers claim a ring's slots in the order of their tickets, but publish
/// them in any order. A slot is reused only once all before it have been read.
class ReadWindow {
public:
  /// \p NumSlots is a power of two.
  explicit ReadWindow(uint64_t NumSlots, uint64_t First = 0)
      : First(First), IsRead(NumSlots) {}

  /// The oldest ticket whose slot is not yet given back.
  uint64_t first() const { return First; }
  uint64_t size() const { return IsRead.size(); }
  uint64_t slotOf(uint64_t Ticket) const { return Ticket & (size() - 1); }

  bool isRead(uint64_t Ticket) const { return IsRead[slotOf(Ticket)]; }
  void markRead(uint64_t Ticket) { IsRead.set(slotOf(Ticket)); }

  /// Gives back the slots that have been read without a gap, by storing the new
  /// first ticket in \p Consumed.
  template <typename AtomicT> void advance(AtomicT &Consumed) {
    if (!isRead(First))
      return;
    for (; isRead(First); ++First)
      IsRead.reset(slotOf(First));
    // Release: we are done with the slots before they are reused.
    Consumed.template store<__ATOMIC_RELEASE>(First);
  }

private:
  uint64_t First;
  llvm::BitVector IsRead;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_QUEUE_READWINDOW_H
