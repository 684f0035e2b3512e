//===- Watchdog.cpp - Reads the queues while kernels run ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Watchdog.h"
#include "llvm/Support/BuryPointer.h"
#include <unistd.h>

using namespace omptarget_asan;

Watchdog::Watchdog(std::chrono::milliseconds Interval,
                   std::function<void()> Poll)
    : Process(getpid()) {
  State->Thread = std::thread([&S = *State, Interval, Poll = std::move(Poll)] {
    std::unique_lock Guard(S.Mutex);
    while (!S.Wake.wait_for(Guard, Interval, [&] { return S.Stop; }))
      Poll();
  });
}

Watchdog::~Watchdog() {
  // A forked child has no such thread to wait for.
  if (getpid() != Process) {
    llvm::BuryPointer(std::move(State));
    return;
  }
  {
    std::lock_guard Guard(State->Mutex);
    State->Stop = true;
  }
  State->Wake.notify_one();
  State->Thread.join();
}
