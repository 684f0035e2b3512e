//===- Memory.h - Loads, stores and atomics ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A vector memory micro-op has these operands:
//
//   Src[0]     the lanes' part of the address, in one or two registers, if any
//   Src[1]     the scalar part of the address
//   Immediate  the constant part of the address
//   Src[2]     the data to store, or an atomic's operand
//   Src[3]     what a compare-and-swap expects
//   Dst        the data loaded, or the value before an atomic
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_MEMORY_H
#define SIMULATOR_ISA_MEMORY_H

#include "isa/MicroOp.h"

#include "llvm/ADT/StringRef.h"

namespace amdgpusim {

enum class Space {
  Global,
  Lds,
  Scratch,
  /// Any of the others, by the address's aperture.
  Flat
};

enum class Direction { Load, Store };

/// \p Bytes is 1, 2, 4, 8, 12 or 16. Loads extend with zeros.
Handler findTransfer(Space Where, Direction Way, unsigned Bytes);

/// \p Operation is a name such as "add_u32". Returns null if it is unknown.
Handler findAtomic(Space Where, llvm::StringRef Operation);

/// These load Src[2].Constant bytes from Src[0] + Src[1] + Immediate: whole
/// words, or a part of one, extended with zeros.
void loadScalars(Wave &W, const MicroOp &Op);
void loadScalarPart(Wave &W, const MicroOp &Op);
void invalidateScalarCache(Wave &W, const MicroOp &Op);

/// Turns the buffer descriptor in Src[0] and the wave's offset in Src[1] into
/// each lane's offset in its scratch memory, in the scalar register Dst.
void resolveScratchBuffer(Wave &W, const MicroOp &Op);

/// Orders all earlier accesses before all later ones.
void fence(Wave &W, const MicroOp &Op);

/// The addresses of one access.
class Addresses {
public:
  Addresses(const Wave &W, const MicroOp &Op)
      : Low(W.row(Op.Src[0].IsVector ? Op.Src[0].Index : +vgpr::Zero)),
        High(Op.Src[0].Width == 2 ? Low + W.Lanes : W.row(vgpr::Zero)),
        Base(
            (Op.Src[1].Width == 2 ? Op.Src[1].read64(W) : Op.Src[1].read32(W)) +
            Op.Immediate),
        ApertureBias(W.Arch->isRdna() ? Op.Immediate : 0) {}

  uint64_t operator[](unsigned Lane) const {
    return (Low[Lane] | uint64_t(High[Lane]) << 32) + Base;
  }

  /// Where a flat address leads. RDNA decides before it adds the offset.
  Space spaceOf(const Wave &W, unsigned Lane) const {
    uint32_t Aperture = ((*this)[Lane] - ApertureBias) >> 32;
    if (Aperture == W.Arch->ScratchAperture)
      return Space::Scratch;
    return Aperture == W.Arch->LdsAperture ? Space::Lds : Space::Global;
  }

  bool offsetPicksAperture() const { return Base != uint64_t(ApertureBias); }

  const uint32_t *const Low;
  const uint32_t *const High;

private:
  const uint64_t Base;
  const int64_t ApertureBias;
};

inline bool fitsIn(uint32_t Offset, unsigned Bytes, uint32_t Size) {
  return uint64_t(Offset) + Bytes <= Size;
}

/// The byte at \p Offset in a lane's scratch memory.
inline char *scratchByte(const Wave &W, unsigned Lane, uint32_t Offset) {
  return W.Scratch + (size_t(Offset / 4) * W.Lanes + Lane) * 4 + Offset % 4;
}

/// Faults unless a lane has \p Bytes of scratch memory at \p Offset. On
/// hardware such an access might instead corrupt another wave.
inline bool checkScratch(Wave &W, uint32_t Offset, unsigned Bytes) {
  if (fitsIn(Offset, Bytes, W.ScratchBytesPerLane))
    return true;
  W.fault(FaultKind::Page, W.ScratchAddress + uint64_t(Offset) * W.Lanes);
  return false;
}

/// Faults unless FLAT_SCRATCH, which some kernels must set up, is right.
inline bool checkFlatScratch(Wave &W) {
  if (W.pair(sgpr::FlatScratch) == W.ScratchAddress)
    return true;
  W.pageFault(W.pair(sgpr::FlatScratch));
  return false;
}

} // namespace amdgpusim

#endif // SIMULATOR_ISA_MEMORY_H
