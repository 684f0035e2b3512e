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

namespace amdgpusim {

/// The thread starts with the first task and is never joined, because a task
/// may be the one that calls exit(). So the object must never be destroyed.
class TaskThread {
public:
  void post(std::function<void()> Task);

private:
  [[noreturn]] void work();

  std::mutex Mutex;
  std::condition_variable HasWork;
  std::deque<std::function<void()>> Tasks;
  bool IsStarted = false;
};

} // namespace amdgpusim

#endif // SIMULATOR_HSA_TASKTHREAD_H
