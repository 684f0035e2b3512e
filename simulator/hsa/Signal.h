//===- Signal.h - A value that threads and queues wait on -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The mutex guards the value and the waiters, so every change is a release and
// every read an acquire, whichever order the caller asked for. Continuations
// run on the thread that made the change, after it has dropped the mutex, so
// they may change other signals.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_HSA_SIGNAL_H
#define SIMULATOR_HSA_SIGNAL_H

#include "aql/Condition.h"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

namespace amdgpusim {

class Signal {
public:
  using Continuation = std::function<void(int64_t Value)>;

  /// \p OnChange, which makes this a doorbell, runs after every change.
  explicit Signal(int64_t Initial, std::function<void()> OnChange = nullptr)
      : OnChange(std::move(OnChange)), Value(Initial) {}

  int64_t load() const;
  void store(int64_t New);
  void add(int64_t Amount);

  /// Returns the value, once \p Until holds or \p Ticks of the timestamp pass.
  int64_t wait(Condition Until, uint64_t Ticks);

  /// Arranges for \p Then to run when \p Until comes to hold. If it holds
  /// already, does nothing and returns false.
  bool defer(Condition Until, Continuation Then);

private:
  struct Waiter {
    Condition Until;
    Continuation Then;
  };

  void change(int64_t New, std::unique_lock<std::mutex> Lock);

  const std::function<void()> OnChange;
  mutable std::mutex Mutex;
  std::condition_variable Changed;
  int64_t Value;
  std::vector<Waiter> Waiters;
};

} // namespace amdgpusim

#endif // SIMULATOR_HSA_SIGNAL_H
