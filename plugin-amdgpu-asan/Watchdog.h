//===- Watchdog.h - Reads the queues while kernels run ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PLUGIN_WATCHDOG_H
#define OMPTARGET_ASAN_PLUGIN_WATCHDOG_H

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace omptarget_asan {

/// A thread that calls a function at intervals, for as long as this exists.
/// libomptarget's threads cannot: they may be waiting for a kernel that hangs.
class Watchdog {
public:
  Watchdog(std::chrono::milliseconds Interval, std::function<void()> Poll);
  ~Watchdog();

private:
  std::mutex Mutex;
  std::condition_variable Wake;
  bool Stop = false;
  std::thread Thread;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PLUGIN_WATCHDOG_H
