//===- Block.h - A run of instructions, ready to execute --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_DECODE_BLOCK_H
#define SIMULATOR_DECODE_BLOCK_H

#include "isa/MicroOp.h"

#include <vector>

namespace amdgpusim {

/// The bits of MODE that change what an instruction is lowered to: rounding and
/// denormals, for single precision and for the others.
struct FloatMode {
  uint8_t Bits;

  unsigned rounding(unsigned Width) const { return field(Width, 0); }
  bool flushesInput(unsigned Width) const { return !(field(Width, 4) & 1); }
  bool flushesOutput(unsigned Width) const { return !(field(Width, 4) & 2); }

private:
  unsigned field(unsigned Width, unsigned Start) const {
    return Bits >> (Start + (Width == 32 ? 0 : 2)) & 3;
  }
};

/// Only the last instruction of a block can branch, wait or change the mode.
struct Block {
  std::vector<MicroOp> Ops;
  /// The address after the last instruction.
  uint64_t End = 0;
  uint32_t Instructions = 0;
  uint32_t MemoryOps = 0;
  /// One more than the highest VGPR that the block names.
  uint16_t VgprsUsed = 0;
  FloatMode Mode = {};
  /// Whether the last instruction is an atomic outside LDS.
  bool EndsInAtomic = false;
  /// The same code, lowered for another mode.
  const Block *Variant = nullptr;
  /// For each of Ops, the address of its instruction.
  std::vector<uint64_t> Origins;
};

} // namespace amdgpusim

#endif // SIMULATOR_DECODE_BLOCK_H
