//===- CopyQueue.h - A queue of the SDMA engine -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_KFD_COPYQUEUE_H
#define SIMULATOR_KFD_COPYQUEUE_H

#include "kfd/UserQueue.h"

namespace amdgpusim::kfd {

/// It runs its packets in order, so one that polls holds up all the rest.
class CopyQueue final : public UserQueue {
public:
  CopyQueue(const Hardware &Gpus, unsigned Device,
            const kfd_ioctl_create_queue_args &Call);

  bool poll(std::optional<uint64_t> Doorbell) override;
  void halt() override { IsHalted = true; }

private:
  /// These give the words of the next packet.
  uint32_t word(unsigned Index) const;
  uint64_t pair(unsigned Index) const;

  /// Returns the packet's size in words, or 0 if it has not finished.
  unsigned runPacket();
  bool copy(uint64_t To, uint64_t From, uint64_t Size);
  bool copyBox();
  bool pollMemory();
  template <typename T> bool store(uint64_t Address, T Value);
  bool add(uint64_t Address, uint64_t Amount);

  /// Raises a memory fault, and returns null, unless the GPU can reach the
  /// first \p Size bytes at \p Address.
  std::shared_ptr<const Mapping> reach(uint64_t Address, uint64_t Size,
                                       bool Writes);

  const Hardware &Gpus;
  const unsigned Device;
  const llvm::ArrayRef<uint32_t> Ring;
  uint64_t &ReadPointer;
  /// In bytes. Neither wraps around.
  uint64_t Read = 0;
  uint64_t Written = 0;
  bool IsHalted = false;
};

} // namespace amdgpusim::kfd

#endif // SIMULATOR_KFD_COPYQUEUE_H
