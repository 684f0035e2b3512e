//===- Queue.h - An AQL queue of the stand-in runtime -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_HSA_QUEUE_H
#define SIMULATOR_HSA_QUEUE_H

#include "aql/PacketProcessor.h"
#include "hsa/Runtime.h"

namespace amdgpusim {

class Queue final : public PacketProcessor {
public:
  using ErrorCallback = void (*)(hsa_status_t, hsa_queue_t *, void *);
  static constexpr uint32_t MinSize = 64;
  static constexpr uint32_t MaxSize = 128 * 1024;

  static llvm::Expected<std::shared_ptr<Queue>>
  create(Runtime &Machine, unsigned Device, uint32_t Size, uint32_t Type,
         ErrorCallback OnError, void *ErrorData);

  ~Queue() override;

  /// What the program holds. It is the start of an amd_queue_t.
  hsa_queue_t *handle() const { return &Shared.hsa_queue; }

private:
  Queue(Runtime &Machine, unsigned Device, amd_queue_t &Shared,
        ErrorCallback OnError, void *ErrorData)
      : PacketProcessor(Machine.Kernels, Machine.Arch, Device, Shared),
        Machine(Machine), OnError(OnError), ErrorData(ErrorData) {}

  void complete(Completion Done) override;
  bool isReady() override { return !IsWaiting; }
  bool hasReachedZero(hsa_signal_t Dependency) override;
  bool provideScratch(const Packet &Launch) override;
  void raiseError(QueueError Kind, const std::string &Description) override;
  void raiseMemoryFault(const Fault &Cause) override;
  void callBack(uint32_t Status, const std::string &Description);

  Runtime &Machine;
  const ErrorCallback OnError;
  void *const ErrorData;

  /// The state of the dependency that a barrier has come to.
  bool IsWaiting = false;
  bool WasZero = false;
};

} // namespace amdgpusim

#endif // SIMULATOR_HSA_QUEUE_H
