//===- CopyRing.h - A GPU's DMA engine --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The engine takes packets in order, and a dependency is a packet that polls.
// So a copy that waits for a kernel holds up every later copy of that GPU. ROCr
// has a few such rings, and chooses by size and direction; one is the worst
// case.
//
// The mutex guards the packets. Only the head of the ring is ever waiting or
// running, and whoever ends that wait or run goes on to the next step.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_HSA_COPYRING_H
#define SIMULATOR_HSA_COPYRING_H

#include "hsa/Signal.h"
#include "hsa/TaskThread.h"

#include <memory>

namespace amdgpusim {

class CopyRing {
public:
  explicit CopyRing(TaskThread &Engine) : Engine(Engine) {}

  /// Runs \p Copy after all earlier ones, once its \p Dependencies are zero.
  void submit(std::vector<std::shared_ptr<Signal>> Dependencies,
              std::function<void()> Copy);

  /// Returns when all earlier copies are done.
  void drain();

private:
  struct Packet {
    std::vector<std::shared_ptr<Signal>> Dependencies;
    std::function<void()> Copy;
  };

  void start(Packet &Head);

  TaskThread &Engine;
  std::mutex Mutex;
  std::deque<Packet> Packets;
};

} // namespace amdgpusim

#endif // SIMULATOR_HSA_COPYRING_H
