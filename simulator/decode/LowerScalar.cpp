//===- LowerScalar.cpp - Scalar ALU and control instructions --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "decode/BlockBuilder.h"
#include "isa/Control.h"
#include "isa/Memory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace amdgpusim {

static constexpr const char *OnlyGroupBarrier =
    "only the workgroup's barrier is simulated";

static Operand takeScalar(BlockBuilder &B, Instruction &Inst,
                          OperandType Type = OperandType::of<U32>()) {
  Operand Value = B.takeSource(Inst, Type).Value;
  if (Value.IsVector)
    B.reject();
  return Value;
}

void lowerScalarAlu(BlockBuilder &B, Instruction &Inst) {
  const Semantics &Operation = B.semantics(Inst.Mnemonic);
  unsigned Dst = Operation.Result ? B.takeScalarDst(Inst) : +sgpr::Discard;
  SmallVector<Operand, MicroOp::MaxSources> Sources;
  for (OperandType Type : Operation.Sources)
    Sources.push_back(Inst.operandsLeft() ? takeScalar(B, Inst, Type)
                                          : Operand::scalar(Dst));
  B.emit(Operation.Run, Dst, Sources);
}

/// Instructions about timing. Here every instruction finishes before the next.
static bool hasNoEffect(StringRef Name) {
  return Name.starts_with("s_wait") || Name.starts_with("s_prefetch_") ||
         is_contained({"s_nop", "s_delay_alu", "s_clause", "s_setprio",
                       "s_wakeup", "s_inst_prefetch", "s_singleuse_vdst",
                       "s_icache_inv", "s_dcache_wb",
                       "s_set_inst_prefetch_distance", "s_incperflevel",
                       "s_decperflevel"},
                      Name);
}

static bool isVectorCacheControl(StringRef Name) {
  return is_contained({"buffer_wbinvl1", "buffer_wbinvl1_vol", "buffer_wbl2",
                       "buffer_invl2", "buffer_inv", "buffer_gl0_inv",
                       "buffer_gl1_inv", "global_inv", "global_wb",
                       "global_wbinv"},
                      Name);
}

static void emitState(BlockBuilder &B, WaveState State) {
  B.emit(enterState, sgpr::Discard, {}, int32_t(State));
  B.endBlock();
}

static void emitCall(BlockBuilder &B, unsigned Link, Operand Target) {
  B.emit(call, Link, Target);
  B.endBlock();
}

static void emitModeWrite(BlockBuilder &B, Operand Value, unsigned Offset,
                          uint32_t Field) {
  B.emit(writeMode, sgpr::Discard, {Value, Operand::constant(Field)}, Offset);
  B.endBlock();
}

static Operand branchTarget(const BlockBuilder &B) {
  return Operand::constant(B.nextAddress() + 4 * int16_t(B.encoding()));
}

/// Instructions whose one operand, if any, is the low half of their encoding.
static bool lowerWithImmediate(BlockBuilder &B, StringRef Name) {
  constexpr unsigned DebugTrap = 3, DeallocateVgprs = 3, GroupBarrier = 0xffff;
  const uint16_t Immediate = B.encoding();

  if (Handler Branch = findBranch(Name)) {
    B.emit(Branch, sgpr::Discard, branchTarget(B));
    B.endBlock();
  } else if (Name == "s_endpgm") {
    emitState(B, WaveState::Ended);
  } else if (Name == "s_barrier") {
    B.emit(signalBarrier);
    B.emit(waitAtBarrier);
    B.endBlock();
  } else if (Name == "s_barrier_wait") {
    if (Immediate != GroupBarrier)
      B.reject(OnlyGroupBarrier);
    B.emit(waitAtBarrier);
    B.endBlock();
  } else if (Name == "s_sleep" || Name == "s_sleep_var") {
    emitState(B, WaveState::Sleeping);
  } else if (Name == "s_sethalt") {
    if (Immediate & 1)
      emitState(B, WaveState::Halted);
  } else if (Name == "s_trap") {
    if (Immediate != DebugTrap) {
      B.emit(trap);
      B.endBlock();
    }
  } else if (Name == "s_sendmsg") {
    if (!B.arch().isRdna3OrLater() || Immediate != DeallocateVgprs)
      B.reject("messages to the host are not simulated");
  } else if (Name == "s_round_mode") {
    emitModeWrite(B, Operand::constant(Immediate), 0, 0x0f);
  } else if (Name == "s_denorm_mode") {
    emitModeWrite(B, Operand::constant(Immediate), 4, 0xf0);
  } else if (Name == "s_set_gpr_idx_off") {
    B.ActiveIndexing = BlockBuilder::NoIndexing;
  } else if (Name == "s_dcache_inv" || Name == "s_dcache_inv_vol") {
    B.emit(invalidateScalarCache);
  } else if (isVectorCacheControl(Name)) {
    B.emit(fence);
  } else {
    return hasNoEffect(Name);
  }
  return true;
}

namespace {
/// The bits of a hardware register that s_getreg or s_setreg names.
struct RegisterField {
  enum : unsigned {
    Mode = 1,
    FlatScratchLow = 20,
    FlatScratchHigh = 21,
    CyclesLow = 29,
    CyclesHigh = 30
  };
  static constexpr const char *Unknown =
      "this hardware register is not simulated";

  explicit RegisterField(uint32_t Encoding)
      : Register(Encoding & 63), Offset(Encoding >> 6 & 31),
        Mask(maskTrailingOnes<uint32_t>((Encoding >> 11 & 31) + 1) << Offset) {}

  unsigned Register;
  unsigned Offset;
  uint32_t Mask;
};
} // namespace

static void lowerRegisterRead(BlockBuilder &B, Instruction &Inst) {
  const RegisterField Field(B.encoding());
  const bool HasWideClock = B.arch().Kind == Family::Rdna4;
  const unsigned Dst = B.takeScalarDst(Inst);
  Inst.takeAll();
  if (Field.Register == RegisterField::Mode)
    B.emit(readMode, Dst, {Operand(), Operand::constant(Field.Mask)},
           Field.Offset);
  else if (Field.Register == RegisterField::CyclesLow && B.arch().isRdna())
    B.emit(readShortClock, Dst,
           Operand::constant(Field.Mask & (HasWideClock ? ~0U : 0xfffff)),
           Field.Offset);
  else if (Field.Register == RegisterField::CyclesHigh && HasWideClock)
    B.emit(readShortClock, Dst, Operand::constant(Make_64(Field.Mask, 0)),
           32 + Field.Offset);
  else
    B.reject(RegisterField::Unknown);
}

static void lowerRegisterWrite(BlockBuilder &B, Instruction &Inst) {
  const RegisterField Field(B.encoding());
  Inst.takeOperand();
  const Operand Value = takeScalar(B, Inst);
  const bool IsHigh = Field.Register == RegisterField::FlatScratchHigh;
  if (Field.Register == RegisterField::Mode)
    emitModeWrite(B, Value, Field.Offset, Field.Mask);
  else if ((IsHigh || Field.Register == RegisterField::FlatScratchLow) &&
           B.arch().Kind == Family::Rdna2 && Field.Mask == ~0U)
    B.emit("s_mov_b32", Operand::scalar(sgpr::FlatScratch + IsHigh), Value);
  else
    B.reject(RegisterField::Unknown);
}

static void lowerIndexingOn(BlockBuilder &B, Instruction &Inst) {
  B.emit("s_pack_ll_b32_b16", Operand::scalar(sgpr::M0),
         {takeScalar(B, Inst), Operand()});
  B.ActiveIndexing = B.encoding() >> 8 & 15;
  Inst.takeAll();
}

bool lowerControl(BlockBuilder &B, Instruction &Inst) {
  StringRef Name = Inst.Mnemonic;
  constexpr OperandType Address = OperandType::of<U64>();

  if (lowerWithImmediate(B, Name)) {
    Inst.takeAll();
  } else if (Name == "s_getpc_b64") {
    B.emit("s_mov_b64", Operand::scalar(B.takeScalarDst(Inst)),
           Operand::constant(B.nextAddress()));
  } else if (Name == "s_setpc_b64") {
    emitCall(B, sgpr::Discard, takeScalar(B, Inst, Address));
  } else if (Name == "s_swappc_b64") {
    unsigned Link = B.takeScalarDst(Inst);
    emitCall(B, Link, takeScalar(B, Inst, Address));
  } else if (Name == "s_call_b64") {
    emitCall(B, B.takeScalarDst(Inst), branchTarget(B));
    Inst.takeAll();
  } else if (Name.starts_with("s_barrier_signal")) {
    B.emit(signalBarrier,
           Name.ends_with("_isfirst") ? sgpr::Scc : sgpr::Discard);
    if (Inst.takeOperand() != "-1")
      B.reject(OnlyGroupBarrier);
  } else if (Name == "s_getreg_b32") {
    lowerRegisterRead(B, Inst);
  } else if (Name.starts_with("s_setreg_")) {
    lowerRegisterWrite(B, Inst);
  } else if (Name == "s_set_gpr_idx_on") {
    lowerIndexingOn(B, Inst);
  } else if (Name == "s_memtime" || Name == "s_memrealtime") {
    B.emit(readClock, B.takeScalarDst(Inst));
  } else if (Name == "s_sendmsg_rtn_b64") {
    B.emit(readClock, B.takeScalarDst(Inst));
    if (Inst.takeOperand() != "sendmsg(MSG_RTN_GET_REALTIME)")
      B.reject();
  } else {
    return false;
  }
  return true;
}

} // namespace amdgpusim
