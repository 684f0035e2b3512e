//===- CopyRing.cpp - A GPU's DMA engine ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hsa/CopyRing.h"

namespace amdgpusim {

void CopyRing::submit(std::vector<std::shared_ptr<Signal>> Dependencies,
                      std::function<void()> Copy) {
  std::lock_guard Lock(Mutex);
  Packets.push_back({std::move(Dependencies), std::move(Copy)});
  if (Packets.size() == 1)
    start(Packets.front());
}

/// Needs the mutex.
void CopyRing::start(Packet &Head) {
  while (!Head.Dependencies.empty()) {
    std::shared_ptr<Signal> Next = std::move(Head.Dependencies.back());
    Head.Dependencies.pop_back();
    if (Next->defer(Condition(), [this, &Head](int64_t) {
          std::lock_guard Lock(Mutex);
          start(Head);
        }))
      return;
  }
  Engine.post([this, &Head] {
    Head.Copy();
    std::lock_guard Lock(Mutex);
    Packets.pop_front();
    if (!Packets.empty())
      start(Packets.front());
  });
}

void CopyRing::drain() {
  auto Pending = std::make_shared<Signal>(1);
  submit({}, [Pending] { Pending->store(0); });
  while (Pending->wait(Condition(), UINT64_MAX))
    continue;
}

} // namespace amdgpusim
