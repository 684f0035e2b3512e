//===- Dispatch.h - One launch of a kernel ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_EXECUTE_DISPATCH_H
#define SIMULATOR_EXECUTE_DISPATCH_H

#include "common/Statistics.h"
#include "isa/Wave.h"
#include "loader/LoadedCode.h"

#include <array>
#include <functional>

namespace amdgpusim {

using Dim3 = std::array<uint32_t, 3>;

struct Fault {
  FaultKind Kind;
  uint64_t Address;
  /// What happened and where, for people.
  std::string Description;
};

/// Constant once submitted, except for IsCancelled.
struct Dispatch {
  std::shared_ptr<LoadedCode> Code;
  const Symbol *Kernel = nullptr;
  /// In work-items. The last workgroup of a dimension may be partial.
  Dim3 GridSize = {};
  Dim3 GroupSize = {};
  uint32_t LdsBytes = 0;
  uint32_t ScratchBytesPerLane = 0;

  uint64_t KernargAddress = 0;
  /// The words of the arguments that each wave finds in its SGPRs.
  llvm::SmallVector<uint32_t, 0> PreloadedArguments;
  uint64_t PacketAddress = 0;
  uint64_t PacketIndex = 0;
  uint64_t QueueAddress = 0;

  /// Called on one of the scheduler's threads, at most once, and not at all
  /// after the dispatch is cancelled.
  std::function<void(std::optional<Fault>)> OnEnd;
  /// Once set, workgroups are dropped at the end of their turn.
  std::atomic<bool> IsCancelled = false;

  /// Set by the scheduler. Id is unique in the process.
  uint64_t Id = 0;
  KernelCounts *Counts = nullptr;

  llvm::StringRef name() const {
    return llvm::StringRef(Kernel->Name).drop_back(sizeof(".kd") - 1);
  }
  uint64_t groupsIn(unsigned Dimension) const {
    return llvm::divideCeil(uint64_t(GridSize[Dimension]),
                            uint64_t(GroupSize[Dimension]));
  }
};

} // namespace amdgpusim

#endif // SIMULATOR_EXECUTE_DISPATCH_H
