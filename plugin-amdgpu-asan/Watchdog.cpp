//===- Watchdog.cpp - Reads the queues while kernels run ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Watchdog.h"
#include "FatalSignals.h"

using namespace omptarget_asan;

Watchdog::Watchdog(std::chrono::milliseconds Interval,
                   std::function<void()> Poll) {
  // The thread inherits this. Handlers wait for it, so it must not run them.
  DeferredSignals Blocked;
  Thread = std::thread([this, Interval, Poll = std::move(Poll)] {
    std::unique_lock Guard(Mutex);
    while (!Wake.wait_for(Guard, Interval, [&] { return Stop; }))
      Poll();
  });
}

Watchdog::~Watchdog() {
  {
    std::lock_guard Guard(Mutex);
    Stop = true;
  }
  Wake.notify_one();
  Thread.join();
}
