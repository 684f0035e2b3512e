//===- Workgroup.cpp - Waves that share LDS and a barrier -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Waves run in rounds, in a new order each time. With seed 0, timing is much as
// on hardware: waves advance equally, leave a barrier in step, and wait long
// for an atomic. LLVM's device runtime depends on that, because it sets up and
// ends a dynamic schedule with races between waves. Any other seed lets waves
// drift apart, as nothing forbids them to.
//
//===----------------------------------------------------------------------===//

#include "execute/Workgroup.h"

#include "execute/InitialState.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace amdgpusim {

/// In instructions.
static constexpr uint64_t TurnLength = 1 << 15;

/// In blocks. A slice is one wave's share of a round.
static constexpr unsigned SliceLength = 64;
static constexpr unsigned AtomicLatency = 2 * SliceLength;
static constexpr unsigned StepsAfterBarrier = 16;

/// Scratch memory has no place in the page table, but kernels do sums with its
/// address, and faults report it.
static constexpr uint64_t ScratchRegion = uint64_t(0x2000) << 32;

Error Workgroup::provideMemory(Slot &S, unsigned Lanes,
                               uint64_t ScratchBytes) const {
  if (uint64_t RowBytes = 4 * Lanes;
      S.Registers.size() != vgpr::Count * RowBytes) {
    if (Error Err =
            Pages::allocate(vgpr::Count * RowBytes).moveInto(S.Registers))
      return Err;
    fillWithJunk(S.Registers.data(), Vgprs * RowBytes);
  }
  if (S.Scratch.size() < ScratchBytes) {
    if (Error Err = Pages::allocate(ScratchBytes).moveInto(S.Scratch))
      return Err;
    fillWithJunk(S.Scratch.data(), std::min(ScratchBytes, 4 * PageSize));
  }
  return Error::success();
}

Error Workgroup::start(const Dispatch &Next, uint64_t Index) {
  if (std::exchange(DispatchId, Next.Id) != Next.Id)
    Scalars.invalidate();
  const Architecture &Arch = Next.Code->code().architecture();
  Launch = &Next;
  GroupIndex = Index;
  Vgprs = allocatedVgprs(*Next.Kernel->Kernel, Arch);
  // The multiplications spread consecutive seeds and indices apart.
  Random.seed((Options.Seed * 0x9e3779b97f4a7c15 + Index + 1) *
                  0xd1342543de82ef95 >>
              33);

  WavePosition At = {};
  unsigned Items = 1;
  for (unsigned D = 0; D < 3; ++D) {
    At.GroupId[D] = Index % Next.groupsIn(D);
    Index /= Next.groupsIn(D);
    At.GroupSize[D] =
        std::min(Next.GroupSize[D],
                 Next.GridSize[D] - At.GroupId[D] * Next.GroupSize[D]);
    Items *= At.GroupSize[D];
  }
  At.WavesInGroup = divideCeil(Items, Arch.WaveSize);

  const uint32_t LdsBytes = alignTo(Next.LdsBytes, Arch.LdsGranule);
  const uint64_t ScratchBytes = alignTo(
      uint64_t(Next.ScratchBytesPerLane) * Arch.WaveSize, Arch.ScratchGranule);
  Lds.resize(std::max<size_t>(Lds.size(), LdsBytes / 4), Junk);
  StepsLeft = BarrierSignals = 0;
  Live.clear();
  Visited.clear();

  for (; At.Index < At.WavesInGroup; ++At.Index) {
    if (At.Index == Slots.size())
      Slots.push_back(std::make_unique<Slot>());
    Slot &S = *Live.emplace_back(Slots[At.Index].get());
    if (Error Err = provideMemory(S, Arch.WaveSize, ScratchBytes))
      return Err;
    S.Index = At.Index;
    S.Credit = 0;
    S.Code = &Next.Code->code();

    Wave &W = S.State;
    W.V = reinterpret_cast<uint32_t *>(S.Registers.data());
    W.Lanes = Arch.WaveSize;
    W.Scratch = S.Scratch.data();
    W.ScratchBytesPerLane = ScratchBytes / Arch.WaveSize;
    W.ScratchAddress = ScratchRegion + (At.Index + 1) * ScratchBytes;
    W.Lds = reinterpret_cast<char *>(Lds.data());
    W.LdsBytes = LdsBytes;
    W.BarrierSignals = &BarrierSignals;
    W.IsBarrierComplete = false;
    W.Arch = &Arch;
    W.Scalars = &Scalars;
    W.HasPcieAtomics = Options.PcieAtomics;
    setInitialState(W, Next, At);
  }
  return Error::success();
}

/// Finds the code for a wave that has left its image, or faults.
bool Workgroup::followJump(Slot &S) {
  Wave &W = S.State;
  std::shared_ptr<LoadedCode> Target =
      Images.find(W.Pc, Launch->Code->device());
  if (Target && Target->code().contains(W.Pc)) {
    S.Code = &Target->code();
    if (!is_contained(Visited, Target))
      Visited.push_back(std::move(Target));
    return true;
  }
  if (W.Memory->find(W.Pc).contains(W.Pc))
    W.fault(FaultKind::Fetch, W.Pc);
  else
    W.pageFault(W.Pc);
  return false;
}

void Workgroup::runSlice(Slot &S) {
  Wave &W = S.State;
  while (S.Credit > 0) {
    if (LLVM_UNLIKELY(!S.Code->contains(W.Pc)) && !followJump(S))
      return recordFault(S, W.Pc);
    const Block &Next = S.Code->blockAt(W.Pc, FloatMode{uint8_t(W.Mode)});
    if (LLVM_UNLIKELY(Next.VgprsUsed > Vgprs)) {
      W.refuse("the code here uses more VGPRs than its kernel asked for");
      return recordFault(S, W.Pc);
    }

    S.Credit -= Next.EndsInAtomic && Options.Seed == 0 ? AtomicLatency : 1;
    Instructions += Next.Instructions;
    MemoryOps += Next.MemoryOps;
    W.Pc = Next.End;
    for (const MicroOp &Op : Next.Ops) {
      Op.Run(W, Op);
      if (LLVM_LIKELY(W.State == WaveState::Running))
        continue;
      if (W.State == WaveState::Faulted)
        recordFault(S, Next.Origins[&Op - Next.Ops.data()]);
      return;
    }
  }
}

void Workgroup::recordFault(const Slot &S, uint64_t Pc) {
  const Wave &W = S.State;
  std::string What;
  if (std::shared_ptr<LoadedCode> In = Images.find(Pc, Launch->Code->device());
      In && In->code().contains(Pc))
    What = formatv("'{0}' at {1:x}", In->code().describe(Pc),
                   Pc - In->loadDelta());
  else
    What = "a jump";

  switch (W.Fault) {
  case FaultKind::Page:
  case FaultKind::Fetch:
    What += formatv(" faults on address {0:x}", W.FaultAddress);
    break;
  case FaultKind::Aperture:
    What += formatv(" violates an aperture at address {0:x}", W.FaultAddress);
    break;
  case FaultKind::Trap:
    What += " traps";
    break;
  case FaultKind::Unsupported:
    What = formatv("cannot execute {0}: {1}", What, W.FaultReason);
    break;
  }
  FirstFault = {W.Fault, W.FaultAddress,
                formatv("{0} (kernel {1}, workgroup {2}, wave {3})", What,
                        Launch->name(), GroupIndex, S.Index)};
}

/// Returns false if a wave faults.
bool Workgroup::runRound() {
  const unsigned EqualSlice = StepsLeft ? 1 : SliceLength;
  if (StepsLeft)
    --StepsLeft;
  llvm::shuffle(Live.begin(), Live.end(), Random);
  for (Slot *S : Live) {
    WaveState &State = S->State.State;
    if (State != WaveState::Running)
      continue;
    S->Credit += Options.Seed ? 1 + Random() % (2 * SliceLength) : EqualSlice;
    runSlice(*S);
    if (State == WaveState::Faulted)
      return false;
    if (State != WaveState::Running)
      S->Credit = 0;
    if (State == WaveState::Sleeping) {
      State = WaveState::Running;
      S->HasSlept = true;
    }
  }
  return true;
}

void Workgroup::completeBarrier() {
  for (Slot *S : Live) {
    Wave &W = S->State;
    if (W.State == WaveState::AtBarrier)
      W.State = WaveState::Running;
    else
      W.IsBarrierComplete = true;
  }
  BarrierSignals = 0;
  StepsLeft = StepsAfterBarrier;
}

Workgroup::Outcome Workgroup::runRounds() {
  auto HasEnded = [](const Slot *S) {
    return S->State.State == WaveState::Ended;
  };
  auto IsWaiting = [](const Slot *S) {
    return S->HasSlept || S->State.State != WaveState::Running;
  };
  while (Instructions < TurnLength) {
    if (!runRound())
      return Outcome::Faulted;
    // A barrier counts only the waves that have not ended.
    erase_if(Live, HasEnded);
    if (Live.empty())
      return Outcome::Finished;
    if (BarrierSignals >= Live.size())
      completeBarrier();
    else if (all_of(Live, IsWaiting))
      return Outcome::Stalled;
  }
  return Outcome::Preempted;
}

Workgroup::Outcome Workgroup::takeTurn(PageTableCache &Memory) {
  for (Slot *S : Live) {
    S->State.Memory = &Memory;
    S->HasSlept = false;
  }
  Instructions = MemoryOps = 0;
  Outcome Result = runRounds();
  KernelCounts &Counts = *Launch->Counts;
  Counts.Instructions.fetch_add(Instructions, std::memory_order_relaxed);
  Counts.MemoryOps.fetch_add(MemoryOps, std::memory_order_relaxed);
  return Result;
}

} // namespace amdgpusim
