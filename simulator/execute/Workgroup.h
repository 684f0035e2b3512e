//===- Workgroup.h - Waves that share LDS and a barrier ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_EXECUTE_WORKGROUP_H
#define SIMULATOR_EXECUTE_WORKGROUP_H

#include "common/Config.h"
#include "execute/Dispatch.h"

#include <random>
#include <vector>

namespace amdgpusim {

/// One thread runs a workgroup at a time, and interleaves its waves. The object
/// is reused, so like the hardware it leaves one workgroup's registers, LDS and
/// scratch memory to the next.
class Workgroup {
public:
  enum class Outcome {
    Finished,
    Preempted,
    /// Every wave is waiting for something outside the workgroup.
    Stalled,
    Faulted
  };

  Workgroup(const Config &Options, CodeMap &Images)
      : Options(Options), Images(Images) {}

  /// Becomes workgroup number \p Index of \p Launch.
  llvm::Error start(const Dispatch &Launch, uint64_t Index);

  /// Runs for a bounded number of instructions.
  Outcome takeTurn(PageTableCache &Memory);

  /// Valid after Outcome::Faulted.
  const Fault &fault() const { return FirstFault; }

private:
  struct Slot {
    Wave State;
    unsigned Index;
    /// How many blocks the wave may run before the next round.
    int64_t Credit;
    bool HasSlept;
    /// The image that the wave is in.
    CodeCache *Code;
    Pages Registers;
    Pages Scratch;
  };

  llvm::Error provideMemory(Slot &S, unsigned Lanes,
                            uint64_t ScratchBytes) const;
  void runSlice(Slot &S);
  bool followJump(Slot &S);
  void recordFault(const Slot &S, uint64_t Pc);
  bool runRound();
  void completeBarrier();
  Outcome runRounds();

  const Config &Options;
  CodeMap &Images;

  const Dispatch *Launch = nullptr;
  uint64_t DispatchId = 0;
  uint64_t GroupIndex = 0;
  unsigned Vgprs = 0;
  std::minstd_rand Random;
  /// Rounds in which each wave is still to run a single block.
  unsigned StepsLeft = 0;
  unsigned BarrierSignals = 0;
  std::vector<std::unique_ptr<Slot>> Slots;
  /// The waves that have not ended.
  std::vector<Slot *> Live;
  std::vector<uint32_t> Lds;
  ScalarCache Scalars;
  /// Images other than the kernel's that a wave has jumped to.
  std::vector<std::shared_ptr<LoadedCode>> Visited;

  /// Counts for the current turn.
  uint64_t Instructions = 0;
  uint64_t MemoryOps = 0;
  Fault FirstFault;
};

} // namespace amdgpusim

#endif // SIMULATOR_EXECUTE_WORKGROUP_H
