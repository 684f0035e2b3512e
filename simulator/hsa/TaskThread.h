//===- TaskThread.h - Runs tasks in order, in the background ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_HSA_TASKTHREAD_H
#define SIMULATOR_HSA_TASKTHREAD_H

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace amdgpusim {

/// The thread starts with the first task after construction or stop().
class TaskThread {
public:
  void post(std::function<void()> Task);
  /// Runs the remaining tasks and ends the thread, unless a task is the caller.
  void stop();

private:
  void work();

  std::mutex Mutex;
  std::condition_variable HasWork;
  std::deque<std::function<void()>> Tasks;
  std::thread Thread;
  bool IsStopping = false;
};

} // namespace amdgpusim

#endif // SIMULATOR_HSA_TASKTHREAD_H
