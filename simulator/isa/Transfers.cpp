//===- Transfers.cpp - Loads and stores -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "isa/Lanes.h"
#include "isa/Memory.h"

#include <algorithm>
#include <atomic>

using namespace llvm;

namespace amdgpusim {
namespace {

/// One access of the host's, so that other threads never see half of it.
template <typename T> struct __attribute__((packed, may_alias)) Unaligned {
  volatile T Value;
};

/// Moves \p Bytes between each lane's registers and memory.
template <Direction Way, unsigned Bytes> class Transfer {
public:
  Transfer(Wave &W, const MicroOp &Op)
      : W(W), Address(W, Op), Lanes(W.Lanes),
        Data(W.row(IsLoad ? Op.Dst : Op.Src[2].Index)) {}

  template <Space Where>
  LLVM_ATTRIBUTE_NOINLINE static void run(Wave &W, const MicroOp &Op) {
    uint64_t Mask = W.exec();
    if (!Mask)
      return;
    Transfer Access(W, Op);
    bool IsUniform = !Op.Src[0].IsVector || Access.isUniform(Mask, Op.Src[0]);
    // The GPU keeps accesses in order with waits, which do nothing here. These
    // fences stand in for them, and are free on x86.
    std::atomic_thread_fence(std::memory_order_release);
    if constexpr (Where == Space::Global)
      Access.global(Mask, IsUniform);
    else if constexpr (Where == Space::Lds)
      Access.lds(Mask, IsUniform, /*IsFlat=*/false);
    else if constexpr (Where == Space::Scratch)
      Access.scratch(Mask, IsUniform);
    else
      Access.flat(Mask, IsUniform);
    std::atomic_thread_fence(std::memory_order_acquire);
  }

  /// Most scratch accesses are spills, which have no vector address.
  static void runScratch(Wave &W, const MicroOp &Op) {
    uint32_t *Data = W.row(IsLoad ? Op.Dst : Op.Src[2].Index);
    uint32_t At = Op.Src[1].read32(W) + Op.Immediate;
    if (Op.Src[0].IsVector || !moveRows(W, Data, At, W.exec()))
      run<Space::Scratch>(W, Op);
  }

private:
  static constexpr bool IsLoad = Way == Direction::Load;
  static constexpr unsigned Words = (Bytes + 3) / 4;

  /// The widest unit that divides the access and that the host moves at once.
  using Unit = std::conditional_t<
      Bytes % 8 == 0, uint64_t,
      std::conditional_t<Bytes % 4 == 0, uint32_t,
                         std::conditional_t<Bytes == 2, uint16_t, uint8_t>>>;

  bool isUniform(uint64_t Mask, const Operand &Registers) const {
    if (has_single_bit(Mask))
      return true;
    unsigned First = countr_zero(Mask), Last = Log2_64(Mask);
    return Address.Low[First] == Address.Low[Last] &&
           allLanesEqual(Address.Low, Address.Low[First], Mask) &&
           (Registers.Width == 1 ||
            allLanesEqual(Address.High, Address.High[First], Mask));
  }

  void moveLane(unsigned Lane, char *Memory) const {
    auto *Units = reinterpret_cast<Unaligned<Unit> *>(Memory);
    uint32_t *Register = Data + Lane;
    for (unsigned I = 0; I < Bytes / sizeof(Unit); ++I) {
      if constexpr (IsLoad) {
        Unit Value = Units[I].Value;
        Register[0] = Value;
        if constexpr (sizeof(Unit) == 8)
          Register[Lanes] = Value >> 32;
      } else if constexpr (sizeof(Unit) == 8) {
        Units[I].Value = Make_64(Register[Lanes], Register[0]);
      } else {
        Units[I].Value = Register[0];
      }
      Register += Lanes * (sizeof(Unit) / 4);
    }
  }

  /// All lanes have the same address. Of their stores, the last one wins.
  void moveAll(uint64_t Mask, char *Memory) const {
    unsigned Last = Log2_64(Mask);
    moveLane(Last, Memory);
    if (IsLoad && !has_single_bit(Mask))
      for (unsigned I = 0; I < Words; ++I)
        fillLanes(Data + I * Lanes, Data[I * Lanes + Last], Mask);
  }

  void global(uint64_t Mask, bool IsUniform) const {
    Window Range;
    for (uint64_t Left = Mask; Left; Left &= Left - 1) {
      unsigned Lane = countr_zero(Left);
      uint64_t At = Address[Lane];
      if (LLVM_UNLIKELY(!Range.contains(At, Bytes))) {
        Range = W.Memory->find(At);
        if (!Range.contains(At, Bytes))
          return W.pageFault(Range.firstMissing(At));
        if (!IsLoad && Range.IsReadOnly)
          return W.pageFault(At);
        if (IsUniform)
          return moveAll(Mask, Range.at(At));
      }
      moveLane(Lane, Range.at(At));
    }
  }

  void lds(uint64_t Mask, bool IsUniform, bool IsFlat) const {
    if (uint32_t At = Address[countr_zero(Mask)];
        IsUniform && fitsIn(At, Bytes, W.LdsBytes))
      return moveAll(Mask, W.Lds + At);
    forEachLane(Mask, [&](unsigned Lane) {
      if (uint32_t At = Address[Lane]; fitsIn(At, Bytes, W.LdsBytes))
        return moveLane(Lane, W.Lds + At);
      if (IsFlat)
        return W.fault(FaultKind::Aperture, Address[Lane]);
      // Out of range, DS stores vanish and DS loads give zero.
      char Nothing[Bytes] = {};
      moveLane(Lane, Nothing);
    });
  }

  void scratch(uint64_t Mask, bool IsUniform) const {
    uint32_t At = Address[countr_zero(Mask)];
    if (!IsUniform || !moveRows(W, Data, At, Mask))
      scratchByLane(Mask);
  }

  /// Scratch memory is laid out like the registers, so an access at one offset
  /// for all lanes moves whole rows. Returns false if it is not that simple.
  LLVM_ATTRIBUTE_ALWAYS_INLINE static bool
  moveRows(const Wave &W, uint32_t *Data, uint32_t At, uint64_t Mask) {
    constexpr unsigned Piece = std::min(Bytes, 4U);
    if (At % Piece != 0 || !fitsIn(At, Bytes, W.ScratchBytesPerLane))
      return false;
    const size_t Lanes = W.Lanes;
    uint32_t *Rows = reinterpret_cast<uint32_t *>(W.Scratch) + At / 4 * Lanes;
    if constexpr (Bytes >= 4) {
      for (unsigned I = 0; I < Words; ++I, Data += Lanes, Rows += Lanes)
        copyLanes(IsLoad ? Data : Rows, IsLoad ? Rows : Data, Mask);
    } else {
      const uint32_t Shift = At % 4 * 8, Field = Unit(-1);
      forEachGroup(Mask, [&](unsigned First, const Group &Active) {
        if constexpr (IsLoad)
          blend(Data + First, groupAt(Rows + First) >> Shift & Field, Active);
        else
          blend(Rows + First, groupAt(Data + First) << Shift,
                Active & Field << Shift);
      });
    }
    return true;
  }

  LLVM_ATTRIBUTE_NOINLINE void scratchByLane(uint64_t Mask) const {
    constexpr unsigned Piece = std::min(Bytes, 4U);
    forEachLane(Mask, [&](unsigned Lane) {
      uint32_t At = Address[Lane];
      if (!checkScratch(W, At, Bytes))
        return;
      if (At % 4 + Piece <= 4)
        moveScratchPieces<Piece>(Lane, At);
      else
        moveScratchPieces<1>(Lane, At);
    });
  }

  /// Bytes that are neighbours to a lane are not so in the wave's memory.
  template <unsigned Piece>
  void moveScratchPieces(unsigned Lane, uint32_t At) const {
    char Gathered[Bytes];
    if constexpr (!IsLoad)
      moveLane(Lane, Gathered);
    for (unsigned I = 0; I < Bytes; I += Piece) {
      char *Memory = scratchByte(W, Lane, At + I);
      std::copy_n(IsLoad ? Memory : Gathered + I, Piece,
                  IsLoad ? Gathered + I : Memory);
    }
    if constexpr (IsLoad)
      moveLane(Lane, Gathered);
  }

  void flat(uint64_t Mask, bool IsUniform) const {
    if (IsUniform)
      return flatIn(Address.spaceOf(W, countr_zero(Mask)), Mask, true);
    if (staysInOneAperture(Mask))
      return flatIn(Address.spaceOf(W, countr_zero(Mask)), Mask, false);
    uint64_t LanesIn[3] = {};
    forEachLane(Mask, [&](unsigned Lane) {
      LanesIn[unsigned(Address.spaceOf(W, Lane))] |= uint64_t(1) << Lane;
    });
    for (Space Where : {Space::Global, Space::Lds, Space::Scratch})
      if (uint64_t Some = LanesIn[unsigned(Where)])
        flatIn(Where, Some, false);
  }

  /// A quick test that is enough for all lanes to address the same space.
  bool staysInOneAperture(uint64_t Mask) const {
    uint32_t High = Address.High[countr_zero(Mask)];
    // The offset can carry, but not from below the apertures into one.
    bool IsFarBelow = High < 0x8000;
    return (IsFarBelow || !Address.offsetPicksAperture()) &&
           allLanesEqual(Address.High, High, Mask);
  }

  void flatIn(Space Where, uint64_t Mask, bool IsUniform) const {
    if (Where == Space::Global)
      global(Mask, IsUniform);
    else if (Where == Space::Lds)
      lds(Mask, IsUniform, /*IsFlat=*/true);
    else if (checkFlatScratch(W))
      scratch(Mask, IsUniform);
  }

  Wave &W;
  const Addresses Address;
  const size_t Lanes;
  uint32_t *const Data;
};

} // namespace

template <Direction Way, unsigned Bytes> static Handler findIn(Space Where) {
  using Access = Transfer<Way, Bytes>;
  switch (Where) {
  case Space::Global:
    return Access::template run<Space::Global>;
  case Space::Lds:
    return Access::template run<Space::Lds>;
  case Space::Scratch:
    return Access::runScratch;
  case Space::Flat:
    return Access::template run<Space::Flat>;
  }
  llvm_unreachable("unknown address space");
}

template <Direction Way> static Handler findSized(Space Where, unsigned Bytes) {
  switch (Bytes) {
  case 1:
    return findIn<Way, 1>(Where);
  case 2:
    return findIn<Way, 2>(Where);
  case 4:
    return findIn<Way, 4>(Where);
  case 8:
    return findIn<Way, 8>(Where);
  case 12:
    return findIn<Way, 12>(Where);
  case 16:
    return findIn<Way, 16>(Where);
  default:
    llvm_unreachable("unknown access size");
  }
}

Handler findTransfer(Space Where, Direction Way, unsigned Bytes) {
  return Way == Direction::Load ? findSized<Direction::Load>(Where, Bytes)
                                : findSized<Direction::Store>(Where, Bytes);
}

/// The hardware drops the bits that would misalign it.
static uint64_t scalarAddress(const Wave &W, const MicroOp &Op,
                              uint64_t Alignment) {
  return (Op.Src[0].read64(W) + Op.Src[1].read32(W) + Op.Immediate) &
         -Alignment;
}

void loadScalarPart(Wave &W, const MicroOp &Op) {
  const unsigned Bytes = Op.Src[2].Constant;
  const uint64_t Address = scalarAddress(W, Op, Bytes);
  const uint32_t *Word = W.Scalars->read(alignDown(Address, 4), *W.Memory);
  if (!Word)
    return W.pageFault(Address);
  W.S[Op.Dst] =
      *Word >> Address % 4 * 8 & maskTrailingOnes<uint32_t>(8 * Bytes);
}

void loadScalars(Wave &W, const MicroOp &Op) {
  uint64_t Address = scalarAddress(W, Op, 4);
  for (unsigned I = 0; I < Op.Src[2].Constant / 4; ++I, Address += 4) {
    const uint32_t *Word = W.Scalars->read(Address, *W.Memory);
    if (!Word)
      return W.pageFault(Address);
    W.S[Op.Dst + I] = *Word;
  }
}

void invalidateScalarCache(Wave &W, const MicroOp &) {
  W.Scalars->invalidate();
}

void resolveScratchBuffer(Wave &W, const MicroOp &Op) {
  constexpr uint64_t SwizzleEnable = uint64_t(1) << 63;
  uint64_t Descriptor = W.pair(Op.Src[0].Index);
  if (!(Descriptor & SwizzleEnable))
    return W.refuse("buffers other than scratch memory are not simulated");
  uint64_t Address =
      (Descriptor & maskTrailingOnes<uint64_t>(48)) + Op.Src[1].read32(W);
  uint64_t Offset = Address - W.ScratchAddress;
  if (!isUInt<32>(Offset))
    return W.pageFault(Address);
  W.S[Op.Dst] = Offset / W.Lanes;
}

void fence(Wave &, const MicroOp &) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

} // namespace amdgpusim
