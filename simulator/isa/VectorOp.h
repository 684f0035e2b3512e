//===- VectorOp.h - Makes a handler of one lane's function ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The function's signature says how to read and write the operands:
//
//   addVectorOp(Table, "v_addc_co_u32",
//               [](U32 A, U32 B, bool Carry) -> Flagged<U32> { ... });
//
// A bool is one bit of a lane mask. The function also runs on the inactive
// lanes of a group, so it must be harmless for any input.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_VECTOROP_H
#define SIMULATOR_ISA_VECTOROP_H

#include "isa/Lanes.h"
#include "isa/Semantics.h"

#include <utility>

namespace amdgpusim {
namespace detail {

/// Room to spread a scalar operand over a group.
struct Splat {
  uint32_t Low[GroupSize];
  uint32_t High[GroupSize];
};

template <typename T> class LaneReader {
public:
  LaneReader(const Wave &W, const Operand &Op, Splat &Room) {
    if (Op.IsVector) {
      Low = W.row(Op.Index);
      High = Low + W.Lanes;
      GroupMask = ~0U;
      return;
    }
    groupAt(Room.Low) = Group{} + Op.read32(W);
    if constexpr (sizeof(T) == 8)
      groupAt(Room.High) = Group{} + uint32_t(Op.read64(W) >> 32);
    Low = Room.Low;
    High = Room.High;
  }

  T get(unsigned First, size_t Lane) const {
    size_t Start = First & GroupMask;
    if constexpr (sizeof(T) == 8)
      return fromBits<T>(Low[Start + Lane] | U64(High[Start + Lane]) << 32);
    else
      return fromBits<T>(Low[Start + Lane]);
  }

private:
  const uint32_t *Low;
  const uint32_t *High;
  /// Zero if every group reads the same words.
  unsigned GroupMask = 0;
};

template <> class LaneReader<bool> {
public:
  LaneReader(const Wave &W, const Operand &Op, Splat &)
      : Mask(W.mask(Op.Index) | Op.Constant) {}
  bool get(unsigned First, size_t Lane) const {
    return uint32_t(Mask >> First) & (1U << Lane);
  }

private:
  uint64_t Mask;
};

template <> class LaneReader<LaneId> {
public:
  LaneReader(const Wave &, const Operand &, Splat &) {}
  LaneId get(unsigned First, size_t Lane) const { return LaneId(First + Lane); }
};

template <typename Result, typename Fn, typename... Readers>
LLVM_ATTRIBUTE_ALWAYS_INLINE void
runOnLanes(Wave &W, const MicroOp &Op, const Fn &Compute, Readers... Sources) {
  using Traits = ResultTraits<Result>;
  using Value = typename Traits::Value;
  constexpr unsigned ValueBits = OperandType::of<Value>().Bits;

  const uint64_t Exec = W.exec();
  uint32_t *DstLow = W.row(Op.Dst), *DstHigh = DstLow + W.Lanes;

  // Sequential parts of a target region run on one lane.
  if (llvm::has_single_bit(Exec)) {
    const unsigned Lane = llvm::countr_zero(Exec);
    Result Computed =
        Compute(Sources.get(Lane & -GroupSize, Lane % GroupSize)...);
    if constexpr (ValueBits != 0)
      DstLow[Lane] = toBits(Traits::value(Computed));
    if constexpr (ValueBits == 64)
      DstHigh[Lane] = toBits(Traits::value(Computed)) >> 32;
    if constexpr (Traits::HasFlag)
      W.setMask(Op.FlagDst, Traits::flag(Computed) ? Exec : 0);
    return;
  }

  uint64_t Flags = 0;
  forEachGroup(Exec, [&](unsigned First, const Group &Active) {
    uint32_t Low[GroupSize], High[GroupSize], GroupFlags[GroupSize];
    for (size_t Lane = 0; Lane < GroupSize; ++Lane) {
      Result Computed = Compute(Sources.get(First, Lane)...);
      if constexpr (ValueBits != 0) {
        U64 Raw = toBits(Traits::value(Computed));
        Low[Lane] = Raw;
        High[Lane] = Raw >> 32;
      }
      if constexpr (Traits::HasFlag)
        GroupFlags[Lane] = -uint32_t(Traits::flag(Computed));
    }
    if constexpr (ValueBits != 0)
      blend(DstLow + First, groupAt(Low), Active);
    if constexpr (ValueBits == 64)
      blend(DstHigh + First, groupAt(High), Active);
    if constexpr (Traits::HasFlag)
      Flags |= uint64_t(toMask(groupAt(GroupFlags))) << First;
  });
  if constexpr (Traits::HasFlag)
    W.setMask(Op.FlagDst, Flags & Exec);
}

template <typename Fn, typename Result, typename... Params, size_t... I>
void addVectorOp(SemanticsTable &Table, llvm::StringRef Mnemonics, Fn Compute,
                 Result (*)(Params...), std::index_sequence<I...>) {
  // Each lambda has its own type, and so its own copy here. That lets a plain
  // function pointer call it, and the compiler inline it.
  static const Fn Saved = Compute;
  Handler Run = [](Wave &W, const MicroOp &Op) {
    Splat Room[sizeof...(Params)];
    runOnLanes<Result>(W, Op, Saved,
                       LaneReader<Params>(W, Op.Src[I], Room[I])...);
  };
  using Traits = ResultTraits<Result>;
  Table.add(Mnemonics, Run, OperandType::of<typename Traits::Value>(),
            /*HasScalarResult=*/false, Traits::HasFlag,
            {OperandType::of<Params>()...});
}

template <typename Result, typename... Params>
constexpr auto indicesOf(Result (*)(Params...)) {
  return std::index_sequence_for<Params...>();
}

} // namespace detail

template <typename Fn>
void addVectorOp(SemanticsTable &Table, llvm::StringRef Mnemonics, Fn Compute) {
  detail::addVectorOp(Table, Mnemonics, Compute, +Compute,
                      detail::indicesOf(+Compute));
}

} // namespace amdgpusim

#endif // SIMULATOR_ISA_VECTOROP_H
