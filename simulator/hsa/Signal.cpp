//===- Signal.cpp - A value that threads and queues wait on ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/Signal.h"

#include "common/Architecture.h"

#include <algorithm>

namespace amdgpusim {

int64_t Signal::load() const {
  std::lock_guard Lock(Mutex);
  return Value;
}

void Signal::store(int64_t New) { change(New, std::unique_lock(Mutex)); }

void Signal::add(int64_t Amount) {
  std::unique_lock Lock(Mutex);
  int64_t Sum = uint64_t(Value) + Amount;
  change(Sum, std::move(Lock));
}

void Signal::change(int64_t New, std::unique_lock<std::mutex> Lock) {
  Value = New;
  std::vector<Waiter> Ready;
  for (Waiter &W : std::exchange(Waiters, {}))
    (W.Until.holdsFor(New) ? Ready : Waiters).push_back(std::move(W));
  Lock.unlock();

  Changed.notify_all();
  for (Waiter &W : Ready)
    W.Then(New);
  if (OnChange)
    OnChange();
}

int64_t Signal::wait(Condition Until, uint64_t Ticks) {
  // HSA lets a wait end early, and this keeps the deadline from overflowing.
  constexpr uint64_t Year = TimestampHz * 365 * 24 * 60 * 60;
  std::chrono::duration<int64_t, std::ratio<1, TimestampHz>> Timeout(
      std::min(Ticks, Year));
  std::unique_lock Lock(Mutex);
  Changed.wait_for(Lock, Timeout, [&] { return Until.holdsFor(Value); });
  return Value;
}

bool Signal::defer(Condition Until, Continuation Then) {
  std::lock_guard Lock(Mutex);
  if (Until.holdsFor(Value))
    return false;
  Waiters.push_back({Until, std::move(Then)});
  return true;
}

} // namespace amdgpusim
