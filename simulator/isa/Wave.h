//===- Wave.h - The state of one wavefront ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_WAVE_H
#define SIMULATOR_ISA_WAVE_H

#include "common/Architecture.h"
#include "memory/PageTable.h"
#include "memory/ScalarCache.h"

#include <cstdint>
#include <cstring>

namespace amdgpusim {

/// Indices into Wave::S. Those from Scc on are not the hardware's.
namespace sgpr {
enum : uint16_t {
  NumGeneral = 106,
  Vcc = 106,
  Ttmp = 108,
  NumTtmp = 16,
  M0 = 124,
  Exec = 126,
  FlatScratch = 128,
  Scc = 130,
  Zero = 132,
  /// Takes what is written to `null`, up to the widest scalar load.
  Discard = 134,
  Temporary = 150,
  Count = 152
};
} // namespace sgpr

/// Rows of Wave::V. Those from Zero on are not the hardware's.
namespace vgpr {
enum : uint16_t {
  NumGeneral = 256,
  Accumulator = 256,
  Zero = 512,
  Temporary = 514,
  Count = 560
};
} // namespace vgpr

constexpr unsigned MaxWaveSize = 64;

enum class WaveState : uint8_t {
  Running,
  /// Gives up the rest of its time slice.
  Sleeping,
  AtBarrier,
  Halted,
  Ended,
  Faulted
};

enum class FaultKind : uint8_t {
  /// An address that is not mapped for this device.
  Page,
  /// A jump to an address that holds no code.
  Fetch,
  /// A flat address outside LDS, or outside the GPU's address space.
  Aperture,
  Trap,
  /// Something that the simulator cannot execute.
  Unsupported
};

struct Wave {
  /// Scalar registers. A 64-bit value has its low half first.
  uint32_t S[sgpr::Count];
  /// Vector registers: a row of Lanes words for each.
  uint32_t *V;
  unsigned Lanes;
  WaveState State;
  /// The MODE register.
  uint32_t Mode;
  /// While a block runs, the address that follows it.
  uint64_t Pc;

  /// Lanes interleave by word, as on hardware.
  char *Scratch;
  uint32_t ScratchBytesPerLane;
  /// Where the wave is told that its scratch memory is.
  uint64_t ScratchAddress;
  char *Lds;
  uint32_t LdsBytes;

  /// How many of the workgroup's waves have signalled its barrier.
  unsigned *BarrierSignals;
  /// All have signalled, and this wave has yet to wait for that.
  bool IsBarrierComplete;

  const Architecture *Arch;
  PageTableCache *Memory;
  ScalarCache *Scalars;
  bool HasPcieAtomics;

  FaultKind Fault;
  uint64_t FaultAddress;
  /// Why an instruction is FaultKind::Unsupported.
  const char *FaultReason;

  uint32_t *row(unsigned Index) const { return V + Index * Lanes; }

  uint64_t pair(unsigned Index) const {
    return S[Index] | uint64_t(S[Index + 1]) << 32;
  }
  void setPair(unsigned Index, uint64_t Value) {
    std::memcpy(&S[Index], &Value, sizeof(Value));
  }

  /// A lane mask takes one register or two, depending on the wave's size.
  uint64_t mask(unsigned Index) const {
    return Lanes == 64 ? pair(Index) : S[Index];
  }
  void setMask(unsigned Index, uint64_t Value) {
    if (Lanes == 64)
      setPair(Index, Value);
    else
      S[Index] = Value;
  }
  uint64_t exec() const { return mask(sgpr::Exec); }

  /// Only the first fault counts.
  void fault(FaultKind Kind, uint64_t Address = 0) {
    if (State == WaveState::Faulted)
      return;
    State = WaveState::Faulted;
    Fault = Kind;
    FaultAddress = Address;
  }
  void pageFault(uint64_t Address) {
    // Addresses are 48 bits wide and sign-extended.
    bool IsCanonical = int64_t(Address << 16) >> 16 == int64_t(Address);
    fault(IsCanonical ? FaultKind::Page : FaultKind::Aperture, Address);
  }
  void refuse(const char *Reason) {
    fault(FaultKind::Unsupported);
    FaultReason = Reason;
  }
};

} // namespace amdgpusim

#endif // SIMULATOR_ISA_WAVE_H
