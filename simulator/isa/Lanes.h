//===- Lanes.h - Loops over the active lanes of a wave ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lanes are processed in groups of eight, which the compiler turns into the
// host's vector instructions. A group with no active lane is skipped.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_LANES_H
#define SIMULATOR_ISA_LANES_H

#include "isa/MicroOp.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/Compiler.h"

#include <cstring>

namespace amdgpusim {

constexpr unsigned GroupSize = 8;

/// One word for each lane of a group. Clang honours the alignment only in a
/// typedef.
typedef uint32_t Group
    __attribute__((vector_size(4 * GroupSize), aligned(4), may_alias));

inline Group &groupAt(uint32_t *Words) {
  return *reinterpret_cast<Group *>(Words);
}
inline const Group &groupAt(const uint32_t *Words) {
  return *reinterpret_cast<const Group *>(Words);
}

/// Calls \p Visit with each lane of \p Mask, lowest first.
template <typename Fn>
LLVM_ATTRIBUTE_ALWAYS_INLINE void forEachLane(uint64_t Mask, Fn Visit) {
  for (; Mask; Mask &= Mask - 1)
    Visit(unsigned(llvm::countr_zero(Mask)));
}

/// Calls \p Visit with the first lane of each group that has any in \p Mask,
/// and with all ones for each of those lanes.
template <typename Fn>
LLVM_ATTRIBUTE_ALWAYS_INLINE void forEachGroup(uint64_t Mask, Fn Visit) {
  const Group LaneBits = {1, 2, 4, 8, 16, 32, 64, 128};
  for (unsigned First = 0; Mask; First += GroupSize, Mask >>= GroupSize)
    if (uint32_t Active = Mask & 0xff)
      Visit(First, Group((LaneBits & Active) == LaneBits));
}

/// One bit for each lane, from words that are all ones or all zeros.
inline uint32_t toMask(const Group &Flags) {
#ifdef __AVX__
  typedef float Floats __attribute__((vector_size(sizeof(Group))));
  return __builtin_ia32_movmskps256(Floats(Flags));
#else
  uint32_t Mask = 0;
  for (unsigned Lane = 0; Lane < GroupSize; ++Lane)
    Mask |= Flags[Lane] & 1U << Lane;
  return Mask;
#endif
}

inline void blend(uint32_t *To, const Group &From, const Group &Active) {
  groupAt(To) = (From & Active) | (groupAt(To) & ~Active);
}

/// Unoptimized code is mostly moves and spills, of one lane or of all.
LLVM_ATTRIBUTE_ALWAYS_INLINE void copyLanes(uint32_t *To, const uint32_t *From,
                                            uint64_t Mask) {
  auto CopyAll = [&](unsigned Lanes) {
    for (unsigned First = 0; First < Lanes; First += GroupSize)
      groupAt(To + First) = groupAt(From + First);
  };
  if (Mask == UINT64_MAX)
    return CopyAll(64);
  if (Mask == UINT32_MAX)
    return CopyAll(32);
  if (llvm::has_single_bit(Mask)) {
    To[llvm::countr_zero(Mask)] = From[llvm::countr_zero(Mask)];
    return;
  }
  forEachGroup(Mask, [&](unsigned First, const Group &Active) {
    blend(To + First, groupAt(From + First), Active);
  });
}

LLVM_ATTRIBUTE_ALWAYS_INLINE void fillLanes(uint32_t *To, uint32_t Value,
                                            uint64_t Mask) {
  const Group Values = Group{} + Value;
  auto FillAll = [&](unsigned Lanes) {
    for (unsigned First = 0; First < Lanes; First += GroupSize)
      groupAt(To + First) = Values;
  };
  if (Mask == UINT64_MAX)
    return FillAll(64);
  if (Mask == UINT32_MAX)
    return FillAll(32);
  if (llvm::has_single_bit(Mask)) {
    To[llvm::countr_zero(Mask)] = Value;
    return;
  }
  forEachGroup(Mask, [&](unsigned First, const Group &Active) {
    blend(To + First, Values, Active);
  });
}

/// Whether \p Row holds \p Value in every lane of \p Mask.
inline bool allLanesEqual(const uint32_t *Row, uint32_t Value, uint64_t Mask) {
  Group Differences = {};
  forEachGroup(Mask, [&](unsigned First, const Group &Active) {
    Differences |= (groupAt(Row + First) ^ Value) & Active;
  });
  uint64_t Parts[GroupSize / 2];
  std::memcpy(Parts, &Differences, sizeof(Parts));
  return !(Parts[0] | Parts[1] | Parts[2] | Parts[3]);
}

/// One lane's value of a 32-bit operand of any kind.
inline uint32_t readLane(const Wave &W, const Operand &Op, unsigned Lane) {
  return Op.IsVector ? W.row(Op.Index)[Lane] : Op.read32(W);
}

} // namespace amdgpusim

#endif // SIMULATOR_ISA_LANES_H
