//===- ComputeQueue.h - An AQL queue, as firmware runs it -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A signal is a word in memory, and an event to set after changing it.
//
// A queue starts with no scratch memory. The firmware lets it run dry, asks the
// runtime for some through a signal, and waits until that is zero again. A
// large grant serves one dispatch, and goes back the same way. Waves keep their
// stacks elsewhere, but run only if the runtime has granted enough.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_COMPUTEQUEUE_H
#define SIMULATOR_KFD_COMPUTEQUEUE_H

#include "aql/PacketProcessor.h"
#include "kfd/UserQueue.h"

#include <hsa/amd_hsa_signal.h>

namespace amdgpusim::kfd {

class ComputeQueue final : public UserQueue, public PacketProcessor {
public:
  ComputeQueue(const Hardware &Gpus, unsigned Device,
               const kfd_ioctl_create_queue_args &Call);

  bool poll(std::optional<uint64_t> Doorbell) override;
  void halt() override;

private:
  void complete(Completion Done) override;
  bool isReady() override;
  bool hasReachedZero(hsa_signal_t Dependency) override;
  bool provideScratch(const Packet &Launch) override;
  std::optional<hsa_signal_t> runVendorPacket(const Packet &Vendor) override;
  void raiseError(QueueError Kind, const std::string &Description) override;
  void raiseMemoryFault(const Fault &Cause) override;

  /// Raises a memory fault, and returns null, if the GPU cannot reach it.
  template <typename T> T *reach(uint64_t Address, llvm::StringRef What);
  amd_signal_t *reach(hsa_signal_t Signal);
  bool runPm4(uint64_t Commands);
  void askRuntime(int64_t Request);
  /// Returns \p IsMet, and if that is false, has the queue polled again.
  bool await(bool IsMet);

  const Hardware &Gpus;
  const uint64_t SaveArea;
  std::atomic<bool> IsBlocked = false;
  bool IsAskingRuntime = false;
  bool MustReturnScratch = false;
};

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_COMPUTEQUEUE_H
