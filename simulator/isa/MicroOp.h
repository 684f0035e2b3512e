//===- MicroOp.h - The form in which instructions run -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A plain instruction is one micro-op. One with modifiers is several, which
// pass values in temporary registers, so no handler has to know of modifiers.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_MICROOP_H
#define SIMULATOR_ISA_MICROOP_H

#include "isa/Wave.h"

namespace amdgpusim {

/// A register or a constant. A constant is a scalar operand that names the zero
/// register, so that handlers read both without a branch.
struct Operand {
  uint64_t Constant = 0;
  uint16_t Index = sgpr::Zero;
  /// How many registers the instruction named; 0 for a constant.
  uint8_t Width = 0;
  bool IsVector = false;

  static Operand constant(uint64_t Value) { return {Value}; }
  static Operand scalar(unsigned Index, unsigned Width = 1) {
    return {0, uint16_t(Index), uint8_t(Width), false};
  }
  static Operand vector(unsigned Index, unsigned Width = 1) {
    return {0, uint16_t(Index), uint8_t(Width), true};
  }

  bool isConstant() const { return !IsVector && Index == sgpr::Zero; }

  /// The \p N-th 32 bits.
  Operand word(unsigned N) const {
    if (isConstant())
      return constant(uint32_t(Constant >> 32 * N));
    return {0, uint16_t(Index + N), 1, IsVector};
  }

  uint32_t read32(const Wave &W) const { return W.S[Index] | Constant; }
  uint64_t read64(const Wave &W) const { return W.pair(Index) | Constant; }
};

struct MicroOp;
using Handler = void (*)(Wave &, const MicroOp &);

struct MicroOp {
  static constexpr unsigned MaxSources = 4;

  Handler Run = nullptr;
  /// The handler knows whether this is a scalar or a vector register.
  uint16_t Dst = 0;
  /// The lane mask that takes a comparison's result or a carry.
  uint16_t FlagDst = sgpr::Discard;
  /// An address offset, or what else the handler needs.
  int32_t Immediate = 0;
  Operand Src[MaxSources];
};

} // namespace amdgpusim

#endif // SIMULATOR_ISA_MICROOP_H
