//===- Queue.h - The processor of an AQL queue ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A queue has no thread. Whichever thread rings the doorbell, satisfies a
// barrier or ends a kernel goes on to process packets, under the mutex, until
// one has to wait. Completion signals change only after the mutex is dropped,
// because their continuations may lead back to this queue.
//
// The program publishes a packet by a release store of its header. A slot is
// handed back, by a release store of the read index, only when its packet has
// completed, because a running kernel can read it.
//
// After an error the queue is suspended: its kernels are killed, and nothing
// in it ever completes.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_HSA_QUEUE_H
#define SIMULATOR_HSA_QUEUE_H

#include "hsa/Runtime.h"

#include <hsa/amd_hsa_queue.h>

namespace amdgpusim {

class Queue : public std::enable_shared_from_this<Queue> {
public:
  using ErrorCallback = void (*)(hsa_status_t, hsa_queue_t *, void *);
  static constexpr uint32_t MinSize = 64;
  static constexpr uint32_t MaxSize = 128 * 1024;

  static llvm::Expected<std::shared_ptr<Queue>>
  create(Runtime &Machine, unsigned Device, uint32_t Size, uint32_t Type,
         ErrorCallback OnError, void *ErrorData);

  Queue(const Queue &) = delete;
  ~Queue();

  /// What the program holds. It is the start of an amd_queue_t.
  hsa_queue_t *handle() const { return &Shared.hsa_queue; }

  /// Kills the queue's kernels, and stops it for good.
  void close();

private:
  /// A packet that has been launched and still has its slot.
  struct InFlight {
    bool IsComplete = false;
    std::weak_ptr<Dispatch> Kernel;
  };

  Queue(Runtime &Machine, unsigned Device, amd_queue_t &Shared,
        ErrorCallback OnError, void *ErrorData)
      : Machine(Machine), Device(Device), Shared(Shared), OnError(OnError),
        ErrorData(ErrorData) {}

  void process();
  void onKernelEnd(uint64_t Index, hsa_signal_t Completion,
                   const std::optional<Fault> &Cause);
  void signalCompletion(hsa_signal_t Completion);

  // The rest need the mutex.
  std::optional<hsa_signal_t> processOne();
  std::optional<hsa_signal_t> processBarrier(hsa_barrier_and_packet_t &Packet);
  std::optional<hsa_signal_t> launch(hsa_kernel_dispatch_packet_t &Packet);
  hsa_status_t validate(const hsa_kernel_dispatch_packet_t &Packet) const;
  hsa_signal_t completeAtOnce(hsa_signal_t Completion);
  void retire(uint64_t Index);
  void suspend();
  void fail(uint32_t Status, const std::string &Description);
  hsa_kernel_dispatch_packet_t &slot(uint64_t Index) const;
  uint64_t nextIndex() const { return ReadIndex + Packets.size(); }

  Runtime &Machine;
  const unsigned Device;
  amd_queue_t &Shared;
  const ErrorCallback OnError;
  void *const ErrorData;

  std::mutex Mutex;
  uint64_t ReadIndex = 0;
  /// Starts at ReadIndex.
  std::deque<InFlight> Packets;
  /// How many dependencies of the next packet, a barrier, are satisfied.
  unsigned Satisfied = 0;
  bool IsWaiting = false;
  bool IsSuspended = false;
};

} // namespace amdgpusim

#endif // SIMULATOR_HSA_QUEUE_H
