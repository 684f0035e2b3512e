//===- Backlog.h - Records that are not yet reported ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_FAULTS_BACKLOG_H
#define OMPTARGET_ASAN_FAULTS_BACKLOG_H

#include "omptarget-asan/Queue.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <atomic>

namespace omptarget_asan {

/// Lets a thread that is about to end the process wait for the one that makes
/// reports. isEmpty() and await() take no lock, so a signal handler may call
/// them. Only one thread at a time calls the others.
class Backlog {
public:
  void watch(const abi::Ring &Ring);
  void forget(const abi::Ring &Ring);
  /// Whether records have left the rings, and have yet to be reported.
  void setHoldsRecords(bool Holds) { HoldsRecords = Holds; }
  /// The process is a forked child, which has neither the rings nor the thread.
  void abandon() { IsAbandoned = true; }

  bool isEmpty() const;
  /// Gives up if \p IsInVain, and after some seconds, since the caller may have
  /// been interrupted while it held a lock.
  void await(llvm::function_ref<bool()> IsInVain);
  bool isAwaited() const { return NumWaiters; }

private:
  /// Never freed, since a handler may be walking the list.
  struct Node {
    std::atomic<const abi::Ring *> Ring;
    Node *Next;
  };

  std::atomic<Node *> Rings = nullptr;
  std::atomic<bool> HoldsRecords = false;
  std::atomic<bool> IsAbandoned = false;
  std::atomic<unsigned> NumWaiters = 0;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_FAULTS_BACKLOG_H
