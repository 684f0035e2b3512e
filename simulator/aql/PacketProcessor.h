//===- PacketProcessor.h - Runs the packets of an AQL queue -----*- C++ -*-===//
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

#ifndef SIMULATOR_AQL_PACKETPROCESSOR_H
#define SIMULATOR_AQL_PACKETPROCESSOR_H

#include "common/Hsa.h"
#include "execute/Scheduler.h"

#include <hsa/amd_hsa_queue.h>

namespace amdgpusim {

enum class QueueError {
  Dimensions,
  GroupSize,
  LdsSize,
  Code,
  PacketType,
  Aperture,
  Trap,
  /// Hardware would have gone on, and the simulator cannot.
  Unsupported
};

/// A front end supplies what depends on the runtime: signals, scratch memory,
/// and the ways that errors take.
class PacketProcessor : public std::enable_shared_from_this<PacketProcessor> {
public:
  PacketProcessor(const PacketProcessor &) = delete;
  virtual ~PacketProcessor() = default;

  /// Goes on until a packet has to wait.
  void process();

  /// Kills the queue's kernels, and stops it for good.
  void close();
  /// After close(), returns when no wave of the queue runs any more.
  void awaitKernels();

protected:
  using Packet = hsa_kernel_dispatch_packet_t;
  static constexpr uint16_t EmptyHeader = HSA_PACKET_TYPE_INVALID
                                          << HSA_PACKET_HEADER_TYPE;

  struct Completion {
    hsa_signal_t Signal;
    uint64_t StartTime;
  };

  PacketProcessor(Scheduler &Kernels, const Architecture &Arch, unsigned Device,
                  amd_queue_t &Shared)
      : Arch(Arch), Device(Device), Shared(Shared), Kernels(Kernels) {}

  /// Called without the mutex.
  virtual void complete(Completion Done) = 0;

  // The rest need the mutex. A front end that answers false sees to it that
  // process() is called again, unless it has suspended the queue.
  virtual bool isReady() { return true; }
  virtual bool hasReachedZero(hsa_signal_t Dependency) = 0;
  virtual bool provideScratch(const Packet &Launch) = 0;
  /// Returns the packet's completion signal once it is done.
  virtual std::optional<hsa_signal_t> runVendorPacket(const Packet &Vendor);
  virtual void raiseError(QueueError Kind, const std::string &Description) = 0;
  virtual void raiseMemoryFault(const Fault &Cause) = 0;

  void suspend();
  void fail(QueueError Kind, const std::string &Description);
  void fail(const Fault &Cause);
  /// Tells the user what the runtime's own message will leave out.
  void explain(const std::string &Description, bool IsUnsupported) const;
  bool isIdle() const { return Packets.empty(); }
  Packet &slot(uint64_t Index) const;

  const Architecture &Arch;
  const unsigned Device;
  amd_queue_t &Shared;
  std::mutex Mutex;

private:
  /// A packet that has been launched and still has its slot.
  struct InFlight {
    bool IsComplete = false;
    std::weak_ptr<Dispatch> Kernel;
  };

  void onKernelEnd(uint64_t Index, Completion Done,
                   const std::optional<Fault> &Cause);

  std::optional<hsa_signal_t> processOne();
  std::optional<hsa_signal_t> processBarrier(hsa_barrier_and_packet_t &Barrier);
  std::optional<hsa_signal_t> launch(Packet &Request);
  std::optional<QueueError> validate(const Packet &Request) const;
  bool findKernel(Dispatch &Launch, uint64_t Descriptor);
  bool preloadArguments(Dispatch &Launch);
  hsa_signal_t completeAtOnce(hsa_signal_t Signal);
  void retire(uint64_t Index);
  uint64_t nextIndex() const { return ReadIndex + Packets.size(); }

  Scheduler &Kernels;
  uint64_t ReadIndex = 0;
  /// Starts at ReadIndex.
  std::deque<InFlight> Packets;
  /// How many dependencies of the next packet, a barrier, are satisfied.
  unsigned Satisfied = 0;
  bool IsSuspended = false;
};

} // namespace amdgpusim

#endif // SIMULATOR_AQL_PACKETPROCESSOR_H
