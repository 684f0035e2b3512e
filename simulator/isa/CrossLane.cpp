//===- CrossLane.cpp - Operations that move data between lanes ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "isa/CrossLane.h"

#include "isa/Lanes.h"
#include "isa/Semantics.h"

#include <optional>

using namespace llvm;

namespace amdgpusim {

static bool hasLane(uint64_t Mask, unsigned Lane) { return Mask >> Lane & 1; }

static unsigned permuteQuad(unsigned Lane, unsigned Selectors) {
  return (Lane & ~3U) + (Selectors >> 2 * (Lane % 4) & 3);
}

static std::optional<unsigned> dppSource(DppControl Control, unsigned Lane) {
  const unsigned Row = Lane & ~15U, Column = Lane % 16, N = Control.Argument;
  auto If = [](bool Exists, unsigned Source) {
    return Exists ? std::optional(Source) : std::nullopt;
  };
  switch (Control.Pattern) {
  case DppPattern::QuadPermute:
    return permuteQuad(Lane, N);
  case DppPattern::RowShiftLeft:
    return If(Column + N < 16, Lane + N);
  case DppPattern::RowShiftRight:
    return If(Column >= N, Lane - N);
  case DppPattern::RowRotateRight:
    return Row + (Column - N) % 16;
  case DppPattern::WaveShiftLeft:
    return If(Lane < 63, Lane + 1);
  case DppPattern::WaveShiftRight:
    return If(Lane > 0, Lane - 1);
  case DppPattern::WaveRotateLeft:
    return (Lane + 1) % 64;
  case DppPattern::WaveRotateRight:
    return (Lane - 1) % 64;
  case DppPattern::RowMirror:
    return Lane ^ 15;
  case DppPattern::RowHalfMirror:
    return Lane ^ 7;
  case DppPattern::RowBroadcast:
    return N == 15 ? If(Lane >= 16, Row - 1) : If(Lane >= 32, 31);
  case DppPattern::RowShare:
    return Row + N % 16;
  case DppPattern::RowXor:
    return Lane ^ N % 16;
  case DppPattern::Permute8:
    return (Lane & ~7U) + (N >> 3 * (Lane % 8) & 7);
  }
  llvm_unreachable("unknown DPP pattern");
}

void gatherForDpp(Wave &W, const MicroOp &Op) {
  const auto Control = bit_cast<DppControl>(Op.Src[1].Constant);
  const uint64_t Exec = W.exec();
  uint64_t Enabled = 0;
  forEachLane(Exec, [&](unsigned Lane) {
    std::optional<unsigned> Source = dppSource(Control, Lane);
    bool IsValid = Source && *Source < W.Lanes &&
                   (Control.ReadsInactive || hasLane(Exec, *Source));
    W.row(Op.Dst)[Lane] = IsValid ? readLane(W, Op.Src[0], *Source) : 0;
    if ((IsValid || Control.ReadsZero) &&
        hasLane(Control.RowAndBankMask, 4 + Lane / 16) &&
        hasLane(Control.RowAndBankMask, Lane / 4 % 4))
      Enabled |= uint64_t(1) << Lane;
  });
  W.setMask(Op.FlagDst, Enabled);
}

/// Each active lane reads the lane that \p SourceOf names, or zero if that one
/// is not in \p Readable.
template <typename Fn>
static void gather(Wave &W, unsigned Dst, const Operand &Data,
                   uint64_t Readable, Fn SourceOf) {
  const uint64_t Exec = W.exec();
  uint32_t Result[MaxWaveSize] = {};
  forEachLane(Exec, [&](unsigned Lane) {
    unsigned Source = SourceOf(Lane) % W.Lanes;
    if (hasLane(Readable, Source))
      Result[Lane] = readLane(W, Data, Source);
  });
  copyLanes(W.row(Dst), Result, Exec);
}

static unsigned addressedLane(const Wave &W, const MicroOp &Op, unsigned Lane) {
  return (readLane(W, Op.Src[0], Lane) + Op.Immediate) / 4 % W.Lanes;
}

void permuteBackward(Wave &W, const MicroOp &Op) {
  gather(W, Op.Dst, Op.Src[1], Op.Src[2].Constant ? UINT64_MAX : W.exec(),
         [&](unsigned Lane) { return addressedLane(W, Op, Lane); });
}

void permuteForward(Wave &W, const MicroOp &Op) {
  uint32_t Result[MaxWaveSize] = {};
  forEachLane(W.exec(), [&](unsigned Lane) {
    Result[addressedLane(W, Op, Lane)] = readLane(W, Op.Src[1], Lane);
  });
  copyLanes(W.row(Op.Dst), Result, W.exec());
}

void swizzle(Wave &W, const MicroOp &Op) {
  const unsigned Pattern = Op.Immediate;
  if (Pattern >= 0xc000)
    return W.refuse("its rotate and FFT modes are not simulated");
  gather(W, Op.Dst, Op.Src[0], W.exec(), [&](unsigned Lane) {
    if (Pattern & 0x8000)
      return permuteQuad(Lane, Pattern);
    unsigned And = Pattern, Or = Pattern >> 5, Xor = Pattern >> 10;
    return (Lane & 32) | (((Lane & And) | Or) ^ Xor) % 32;
  });
}

void permuteRows(Wave &W, const MicroOp &Op) {
  const uint64_t Exec = W.exec();
  const uint64_t Selectors =
      Op.Src[1].IsVector ? 0
                         : Make_64(Op.Src[2].read32(W), Op.Src[1].read32(W));
  uint32_t Result[MaxWaveSize] = {};
  uint64_t Written = Exec;
  forEachLane(Exec, [&](unsigned Lane) {
    unsigned Row = (Lane & ~15U) ^ (Op.Immediate & RowsCross ? 16 : 0);
    unsigned Selector = Op.Src[1].IsVector ? readLane(W, Op.Src[1], Lane)
                                           : Selectors >> 4 * (Lane % 16);
    unsigned Source = Row + Selector % 16;
    if (hasLane(Exec, Source) || Op.Immediate & RowsReadInactive)
      Result[Lane] = readLane(W, Op.Src[0], Source);
    else if (!(Op.Immediate & RowsReadZero))
      Written &= ~(uint64_t(1) << Lane);
  });
  copyLanes(W.row(Op.Dst), Result, Written);
}

void swapRows(Wave &W, const MicroOp &Op) {
  const unsigned Distance = Op.Immediate;
  forEachLane(W.exec(), [&](unsigned Lane) {
    if (!hasLane(W.exec(), Lane ^ Distance))
      W.refuse("a swap with an inactive lane is not simulated");
    else if (Lane & Distance)
      std::swap(W.row(Op.Dst)[Lane], W.row(Op.Src[0].Index)[Lane ^ Distance]);
  });
}

static void readFirstLane(Wave &W, const MicroOp &Op) {
  uint64_t Exec = W.exec();
  W.S[Op.Dst] = readLane(W, Op.Src[0], Exec ? countr_zero(Exec) : 0);
}

static unsigned selectedLane(const Wave &W, const MicroOp &Op) {
  return Op.Src[1].read32(W) & (W.Lanes - 1);
}

static void readSelectedLane(Wave &W, const MicroOp &Op) {
  W.S[Op.Dst] = readLane(W, Op.Src[0], selectedLane(W, Op));
}

static void writeSelectedLane(Wave &W, const MicroOp &Op) {
  W.row(Op.Dst)[selectedLane(W, Op)] = Op.Src[0].read32(W);
}

/// The register \p Offset after \p Base. One that does not exist reads as the
/// first and ignores writes.
static std::optional<unsigned> indexed(unsigned Base, uint32_t Offset) {
  if (uint64_t(Base) + Offset >= vgpr::NumGeneral)
    return std::nullopt;
  return Base + Offset;
}

static void moveFromIndexed(Wave &W, const MicroOp &Op) {
  unsigned Source = indexed(Op.Src[0].Index, W.S[sgpr::M0]).value_or(0);
  copyLanes(W.row(Op.Dst), W.row(Source), W.exec());
}

static void moveToIndexed(Wave &W, const MicroOp &Op) {
  if (std::optional<unsigned> Dst = indexed(Op.Dst, W.S[sgpr::M0]))
    forEachLane(W.exec(), [&](unsigned Lane) {
      W.row(*Dst)[Lane] = readLane(W, Op.Src[0], Lane);
    });
}

template <unsigned Words>
static void moveFromIndexedScalar(Wave &W, const MicroOp &Op) {
  uint64_t Source = uint64_t(Op.Src[0].Index) + W.S[sgpr::M0];
  if (Source + Words > sgpr::NumGeneral)
    Source = 0;
  std::memmove(&W.S[Op.Dst], &W.S[Source], 4 * Words);
}

template <unsigned Words>
static void moveToIndexedScalar(Wave &W, const MicroOp &Op) {
  uint64_t Dst = uint64_t(Op.Dst) + W.S[sgpr::M0];
  uint64_t Value = Op.Src[0].read64(W);
  if (Dst + Words <= sgpr::NumGeneral)
    std::memcpy(&W.S[Dst], &Value, 4 * Words);
}

void addCrossLaneOps(SemanticsTable &Table) {
  constexpr OperandType Word = OperandType::of<U32>();
  constexpr OperandType Pair = OperandType::of<U64>();
  auto ToScalar = [&](StringRef Name, Handler Run, ArrayRef<OperandType> In) {
    Table.add(Name, Run, In[0], /*HasScalarResult=*/true, false, In);
  };
  auto ToVector = [&](StringRef Name, Handler Run, ArrayRef<OperandType> In) {
    Table.add(Name, Run, In[0], /*HasScalarResult=*/false, false, In);
  };
  ToScalar("v_readfirstlane_b32", readFirstLane, {Word});
  ToScalar("v_readlane_b32", readSelectedLane, {Word, Word});
  ToVector("v_writelane_b32", writeSelectedLane, {Word, Word});

  ToVector("v_movrels_b32", moveFromIndexed, {Word});
  ToVector("v_movreld_b32", moveToIndexed, {Word});
  ToScalar("s_movrels_b32", moveFromIndexedScalar<1>, {Word});
  ToScalar("s_movrels_b64", moveFromIndexedScalar<2>, {Pair});
  ToScalar("s_movreld_b32", moveToIndexedScalar<1>, {Word});
  ToScalar("s_movreld_b64", moveToIndexedScalar<2>, {Pair});
}

} // namespace amdgpusim
