//===- TaskThread.cpp - Runs tasks in order, in the background ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/TaskThread.h"

#include <thread>
#include <utility>

namespace amdgpusim {

void TaskThread::post(std::function<void()> Task) {
  {
    std::lock_guard Lock(Mutex);
    Tasks.push_back(std::move(Task));
    if (!std::exchange(IsStarted, true))
      std::thread([this] { work(); }).detach();
  }
  HasWork.notify_one();
}

void TaskThread::work() {
  for (;;) {
    std::unique_lock Lock(Mutex);
    HasWork.wait(Lock, [&] { return !Tasks.empty(); });
    std::function<void()> Task = std::move(Tasks.front());
    Tasks.pop_front();
    Lock.unlock();
    Task();
  }
}

} // namespace amdgpusim
