//===- Control.cpp - Branches, barriers and the wave's mode ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "isa/Control.h"

#include "llvm/ADT/StringSwitch.h"

#include <cfenv>

using namespace llvm;

namespace amdgpusim {

static void branch(Wave &W, const MicroOp &Op) { W.Pc = Op.Src[0].Constant; }

template <bool IfSet> static void branchOnScc(Wave &W, const MicroOp &Op) {
  if (bool(W.S[sgpr::Scc]) == IfSet)
    branch(W, Op);
}

template <unsigned Register, bool IfAny>
static void branchOnMask(Wave &W, const MicroOp &Op) {
  if (bool(W.mask(Register)) == IfAny)
    branch(W, Op);
}

Handler findBranch(StringRef Mnemonic) {
  return StringSwitch<Handler>(Mnemonic)
      .Case("s_branch", branch)
      .Case("s_cbranch_scc0", branchOnScc<false>)
      .Case("s_cbranch_scc1", branchOnScc<true>)
      .Case("s_cbranch_vccz", branchOnMask<sgpr::Vcc, false>)
      .Case("s_cbranch_vccnz", branchOnMask<sgpr::Vcc, true>)
      .Case("s_cbranch_execz", branchOnMask<sgpr::Exec, false>)
      .Case("s_cbranch_execnz", branchOnMask<sgpr::Exec, true>)
      .Default(nullptr);
}

void call(Wave &W, const MicroOp &Op) {
  W.setPair(Op.Dst, std::exchange(W.Pc, Op.Src[0].read64(W)));
}

void enterState(Wave &W, const MicroOp &Op) {
  W.State = WaveState(Op.Immediate);
}

void signalBarrier(Wave &W, const MicroOp &Op) {
  W.S[Op.Dst] = (*W.BarrierSignals)++ == 0;
}

void waitAtBarrier(Wave &W, const MicroOp &) {
  if (!std::exchange(W.IsBarrierComplete, false))
    W.State = WaveState::AtBarrier;
}

void trap(Wave &W, const MicroOp &) { W.fault(FaultKind::Trap); }

void refuse(Wave &W, const MicroOp &Op) {
  W.refuse(reinterpret_cast<const char *>(Op.Src[0].Constant));
}

void readMode(Wave &W, const MicroOp &Op) {
  W.S[Op.Dst] = (W.Mode & Op.Src[1].Constant) >> Op.Immediate;
}

void writeMode(Wave &W, const MicroOp &Op) {
  uint32_t Field = Op.Src[1].Constant;
  W.Mode = (W.Mode & ~Field) | (Op.Src[0].read32(W) << Op.Immediate & Field);
}

void setHostRounding(Wave &, const MicroOp &Op) {
  static constexpr int Modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD,
                                  FE_TOWARDZERO};
  std::fesetround(Modes[Op.Immediate]);
}

void readClock(Wave &W, const MicroOp &Op) { W.setPair(Op.Dst, timestamp()); }

void readShortClock(Wave &W, const MicroOp &Op) {
  W.S[Op.Dst] = (timestamp() & Op.Src[0].Constant) >> Op.Immediate;
}

} // namespace amdgpusim
