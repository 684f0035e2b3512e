//===- TaskThread.cpp - Runs tasks in order, in the background ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/TaskThread.h"

namespace amdgpusim {

void TaskThread::post(std::function<void()> Task) {
  {
    std::lock_guard Lock(Mutex);
    Tasks.push_back(std::move(Task));
    if (!IsStopping && !Thread.joinable())
      Thread = std::thread([this] { work(); });
  }
  HasWork.notify_one();
}

void TaskThread::stop() {
  std::unique_lock Lock(Mutex);
  if (!Thread.joinable() || Thread.get_id() == std::this_thread::get_id())
    return;
  IsStopping = true;
  Lock.unlock();
  HasWork.notify_one();
  Thread.join();
  Lock.lock();
  IsStopping = false;
}

void TaskThread::work() {
  for (;;) {
    std::unique_lock Lock(Mutex);
    HasWork.wait(Lock, [&] { return IsStopping || !Tasks.empty(); });
    if (Tasks.empty())
      return;
    std::function<void()> Task = std::move(Tasks.front());
    Tasks.pop_front();
    Lock.unlock();
    Task();
  }
}

} // namespace amdgpusim
