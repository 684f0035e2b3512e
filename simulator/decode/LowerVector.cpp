//===- LowerVector.cpp - Vector ALU instructions --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A value passes through these steps, each of which is a micro-op only if the
// instruction or the mode asks for it:
//
//   DPP -> SDWA or op_sel -> abs, neg -> flush -> the operation ->
//   omod -> flush -> clamp -> SDWA or op_sel
//
//===----------------------------------------------------------------------===//

#include "decode/BlockBuilder.h"
#include "isa/Control.h"
#include "isa/CrossLane.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace amdgpusim {
namespace {

using Operands = SmallVector<Operand, MicroOp::MaxSources>;

/// The bits of a register that SDWA or op_sel picks.
struct Field {
  unsigned Offset = 0;
  unsigned Width = 32;

  static Field half(bool IsHigh) { return {IsHigh ? 16U : 0U, 16}; }
};

/// For the low and the high half of a packed operation, one bit for each
/// source.
struct PackedModifiers {
  explicit PackedModifiers(Instruction &Inst)
      : Selected{Inst.takeList("op_sel").value_or(0),
                 Inst.takeList("op_sel_hi").value_or(7)},
        Negated{Inst.takeList("neg_lo").value_or(0),
                Inst.takeList("neg_hi").value_or(0)} {}

  uint32_t Selected[2];
  uint32_t Negated[2];
};

class VectorLowering {
public:
  VectorLowering(BlockBuilder &B, Instruction &Inst)
      : B(B), Inst(Inst), HasClamp(Inst.take("clamp")) {}

  void lower();
  /// Lowers one half of a dual issue, to \p Staging if that is a register.
  /// Returns the destination that the instruction names.
  Operand lowerPlain(const std::string &Name, Operand Staging = {});
  void lowerOnOneLane();

private:
  void lowerPacked(StringRef Name);
  void lowerPairProduct(const std::string &Name);
  void lowerMixed(StringRef Name);
  void lowerPackedConversion();
  void lowerPermuteRows(StringRef Name);
  void lowerSwapOfRows(unsigned Lanes);
  void lowerSwap();
  void lowerSwapOfHalves();
  std::string plainName();

  const Semantics &find(const std::string &Name);
  Source takeSourceOrImplied(OperandType Type, const Source &Dst);
  Field takeSdwaField(StringRef Name);
  std::optional<DppControl> takeDpp();
  Operand gatherSource(Operand Value, DppControl Control);

  Operand select(const Source &From, Field Bits);
  Operand applySigns(const Source &From, Operand Value, unsigned Bits);
  void emitOperation(const Semantics &Operation, Operand Dst, unsigned FlagDst,
                     Operands Sources);
  Operand computeOperation(const Semantics &Operation, Operands Sources);
  void writeField(Operand Dst, Operand Value, Field Bits, StringRef Unused);

  BlockBuilder &B;
  Instruction &Inst;
  const bool HasClamp;
};

} // namespace

static bool bit(uint32_t List, unsigned Index) { return List >> Index & 1; }

const Semantics &VectorLowering::find(const std::string &Name) {
  const Semantics &Operation = B.semantics(Name);
  // A conversion from floating point saturates anyway, and on a comparison
  // clamp only asks for exceptions.
  if (HasClamp && Operation.Result && !Operation.Result.isFloat() &&
      !Operation.Sources.front().isFloat())
    return B.semantics(Name + ".clamp");
  return Operation;
}

Source VectorLowering::takeSourceOrImplied(OperandType Type,
                                           const Source &Dst) {
  if (Inst.operandsLeft())
    return B.takeSource(Inst, Type);
  return Type.Kind == OperandType::Mask ? Source{Operand::scalar(sgpr::Vcc)}
                                        : Dst;
}

Field VectorLowering::takeSdwaField(StringRef Name) {
  StringRef Text = Inst.take(Name).value_or("DWORD");
  unsigned Width = Text.consume_front("BYTE_")   ? 8
                   : Text.consume_front("WORD_") ? 16
                                                 : 32;
  unsigned Index = 0;
  if (Width != 32 && Text.getAsInteger(10, Index))
    B.reject();
  return {Index * Width, Width};
}

std::optional<DppControl> VectorLowering::takeDpp() {
  static constexpr std::pair<StringLiteral, DppPattern> Numbered[] = {
      {"row_shl", DppPattern::RowShiftLeft},
      {"row_shr", DppPattern::RowShiftRight},
      {"row_ror", DppPattern::RowRotateRight},
      {"wave_shl", DppPattern::WaveShiftLeft},
      {"wave_shr", DppPattern::WaveShiftRight},
      {"wave_rol", DppPattern::WaveRotateLeft},
      {"wave_ror", DppPattern::WaveRotateRight},
      {"row_bcast", DppPattern::RowBroadcast},
      {"row_share", DppPattern::RowShare},
      {"row_newbcast", DppPattern::RowShare},
      {"row_xmask", DppPattern::RowXor}};

  auto Complete = [&](DppPattern Pattern, uint32_t Argument) -> DppControl {
    uint8_t Mask = Inst.takeNumber("row_mask").value_or(15) << 4 |
                   Inst.takeNumber("bank_mask").value_or(15);
    bool ReadsZero = Inst.take("bound_ctrl") || Pattern == DppPattern::Permute8;
    return {Pattern, Mask, ReadsZero, Inst.take("fi").has_value(), Argument};
  };
  for (auto [Name, Pattern] : Numbered)
    if (std::optional<int64_t> Number = Inst.takeNumber(Name))
      return Complete(Pattern, *Number);
  if (std::optional<uint32_t> Selectors = Inst.takeList("quad_perm", 2))
    return Complete(DppPattern::QuadPermute, *Selectors);
  if (std::optional<uint32_t> Selectors = Inst.takeList("dpp8", 3))
    return Complete(DppPattern::Permute8, *Selectors);
  if (Inst.take("row_mirror"))
    return Complete(DppPattern::RowMirror, 0);
  if (Inst.take("row_half_mirror"))
    return Complete(DppPattern::RowHalfMirror, 0);
  return std::nullopt;
}

/// Also narrows EXEC to the lanes that DPP enables, having saved it.
Operand VectorLowering::gatherSource(Operand Value, DppControl Control) {
  B.emit("s_mov_b64", Operand::scalar(sgpr::Temporary),
         Operand::scalar(sgpr::Exec));
  Operand Gathered = B.temporary(Value.Width == 2 ? 2 : 1);
  for (unsigned Word = Gathered.Width; Word-- > 0;)
    B.emit(gatherForDpp, Gathered.word(Word).Index,
           {Value.word(Word), Operand::constant(bit_cast<uint64_t>(Control))})
        .FlagDst = Word == 0 ? sgpr::Exec : sgpr::Discard;
  return Gathered;
}

Operand VectorLowering::select(const Source &From, Field Bits) {
  if (Bits.Width == 32)
    return From.Value;
  return B.compute(From.SignExtend ? "v_bfe_i32" : "v_bfe_u32",
                   {From.Value, Operand::constant(Bits.Offset),
                    Operand::constant(Bits.Width)});
}

Operand VectorLowering::applySigns(const Source &From, Operand Value,
                                   unsigned Bits) {
  if (!From.Negate && !From.Absolute)
    return Value;
  uint64_t Sign = uint64_t(1) << (Bits - 1);
  StringRef Name = !From.Negate ? "v_and" : From.Absolute ? "v_or" : "v_xor";
  return B.compute(Name + "_b" + Twine(Bits),
                   {Value, Operand::constant(From.Negate ? Sign : ~Sign)});
}

static Operand floatConstant(double Value, unsigned Bits) {
  return Operand::constant(Bits == 16   ? toBits(F16(Value))
                           : Bits == 32 ? toBits(F32(Value))
                                        : toBits(Value));
}

void VectorLowering::emitOperation(const Semantics &Operation, Operand Dst,
                                   unsigned FlagDst, Operands Sources) {
  const FloatMode Mode = B.mode();
  for (auto [Value, Type] : zip(Sources, Operation.Sources))
    if (Type.isFloat() && Mode.flushesInput(Type.Bits))
      Value = B.compute("v_flush_f" + Twine(unsigned(Type.Bits)), Value);

  const unsigned Bits = Operation.Result.Bits;
  const bool IsFloat = Operation.Result.isFloat();
  const unsigned Rounding = IsFloat ? Mode.rounding(Bits) : 0;
  if (Rounding)
    B.emit(setHostRounding, sgpr::Discard, {}, Rounding);
  B.emit(Operation.Run, Dst.Index, Sources).FlagDst = FlagDst;
  if (Rounding)
    B.emit(setHostRounding);
  if (!IsFloat)
    return;

  double Scale = double(Inst.takeNumber("mul").value_or(1)) /
                 double(Inst.takeNumber("div").value_or(1));
  if (Scale != 1)
    B.emit("v_mul_f" + Twine(Bits), Dst, {Dst, floatConstant(Scale, Bits)});
  if (Mode.flushesOutput(Bits))
    B.emit("v_flush_f" + Twine(Bits), Dst, Dst);
  if (HasClamp)
    B.emit("v_clamp_f" + Twine(Bits), Dst, Dst);
}

Operand VectorLowering::computeOperation(const Semantics &Operation,
                                         Operands Sources) {
  Operand Dst = B.temporary();
  emitOperation(Operation, Dst, sgpr::Discard, std::move(Sources));
  return Dst;
}

void VectorLowering::writeField(Operand Dst, Operand Value, Field Bits,
                                StringRef Unused) {
  if (Unused == "UNUSED_SEXT") {
    Value = select({Value, false, false, /*SignExtend=*/true}, {0, Bits.Width});
    Bits.Width = 32 - Bits.Offset;
  }
  B.insertField(Dst, Value, Bits.Offset, Bits.Width,
                Unused == "UNUSED_PRESERVE");
}

Operand VectorLowering::lowerPlain(const std::string &Name, Operand Staging) {
  const bool WritesExec = Inst.Mnemonic.starts_with("v_cmpx_");
  const Semantics &Operation = find(Name);

  Source Named;
  if (Operation.HasScalarResult)
    Named.Value = Operand::scalar(B.takeScalarDst(Inst));
  else if (Operation.Result)
    Named = B.takeVectorOrHalf(Inst);
  const Operand Dst = Named.Value;
  unsigned FlagDst = sgpr::Discard;
  if (WritesExec && B.arch().isRdna())
    FlagDst = sgpr::Exec;
  else if (Operation.HasFlag)
    FlagDst = B.takeScalarDst(Inst);

  const std::optional<DppControl> Dpp = takeDpp();
  const uint32_t HighHalves = Inst.takeList("op_sel").value_or(0);
  const unsigned NumListed = Inst.operandsLeft();
  // v_bitop3's last source is a modifier.
  const bool HasTruthTable = StringRef(Name).starts_with("v_bitop3_");
  const auto Types = ArrayRef(Operation.Sources).drop_back(HasTruthTable);
  Operands Sources;
  for (auto [I, Type] : enumerate(Types)) {
    Source From = takeSourceOrImplied(Type, Named);
    if (Dpp && I == 0)
      From.Value = gatherSource(From.Value, *Dpp);
    Field Bits = From.IsHigh || bit(HighHalves, I) ? Field::half(true)
                 : I < 2 ? takeSdwaField(I == 0 ? "src0_sel" : "src1_sel")
                         : Field();
    Sources.push_back(applySigns(From, select(From, Bits), Type.Bits));
  }
  if (HasTruthTable)
    Sources.push_back(Operand::constant(Inst.takeNumber("bitop3").value_or(0)));

  // A 16-bit result keeps the other half of its register, except in the
  // encodings that gfx9 inherited.
  Field Written = takeSdwaField("dst_sel");
  StringRef Unused = Inst.take("dst_unused").value_or("");
  bool IsHigh = Named.IsHigh || bit(HighHalves, Types.size());
  bool IsInherited = NumListed < 3 || StringRef(Name).contains("legacy");
  if (Operation.Result.Bits == 16 && Unused.empty() &&
      (B.arch().isRdna() || IsHigh || !IsInherited)) {
    Written = Field::half(IsHigh);
    Unused = "UNUSED_PRESERVE";
  }

  if (Written.Width == 32) {
    emitOperation(Operation, Staging.IsVector ? Staging : Dst, FlagDst,
                  std::move(Sources));
  } else {
    Operand Whole = B.temporary(2);
    emitOperation(Operation, Whole, FlagDst, std::move(Sources));
    writeField(Dst, Whole.word(0), Written, Unused);
  }

  if (Dpp && WritesExec)
    B.reject();
  else if (Dpp || (WritesExec && FlagDst != sgpr::Exec))
    B.emit("s_mov_b64", Operand::scalar(sgpr::Exec),
           Operand::scalar(Dpp ? +sgpr::Temporary : FlagDst));
  return Dst;
}

/// The scalar unit's floating point is the vector unit's, modes and all.
void VectorLowering::lowerOnOneLane() {
  StringRef Name = Inst.Mnemonic;
  Name.consume_front("v_");
  const bool ReadsHigh = Name == "s_cvt_hi_f32_f16";
  const Semantics &Operation = B.semantics(
      ReadsHigh ? "v_cvt_f32_f16" : ("v" + Name.drop_front()).str());
  const Operand Exec = Operand::scalar(sgpr::Exec),
                SavedExec = Operand::scalar(sgpr::Temporary);
  const Operand Dst = Operand::scalar(Operation.Result ? B.takeScalarDst(Inst)
                                                       : +sgpr::Discard);

  B.emit("s_mov_b64", SavedExec, Exec);
  B.emit("s_mov_b64", Exec, Operand::constant(1));
  Operands Sources;
  for (OperandType Type : Operation.Sources) {
    Source From = takeSourceOrImplied(Type, {Dst});
    if (From.Value.IsVector)
      B.reject();
    else if (From.Value.Index / 2 == sgpr::Exec / 2)
      From.Value = SavedExec.word(From.Value.Index % 2);
    Sources.push_back(
        applySigns(From, select(From, ReadsHigh ? Field::half(true) : Field()),
                   Type.Bits));
  }
  const Operand Result = B.temporary();
  emitOperation(Operation, Result, sgpr::Scc, std::move(Sources));
  B.emit("s_mov_b64", Exec, SavedExec);
  B.emit("v_readlane_b32", Dst, {Result, Operand()});
}

/// Runs the unpacked operation once for each half.
void VectorLowering::lowerPacked(StringRef Name) {
  const bool IsMove = Name == "mov_b32";
  const Semantics &Operation = find(("v_" + Name).str());
  const bool IsWide = Operation.Result.Bits == 32;
  const Operand Dst = B.takeVector(Inst);
  const PackedModifiers Packed(Inst);

  SmallVector<Source, 3> Listed;
  for (OperandType Type : Operation.Sources)
    Listed.push_back(takeSourceOrImplied(Type, {Dst}));
  if (IsMove)
    Listed.push_back(B.takeSource(Inst, Operation.Result));

  auto Pick = [&](unsigned I, bool IsHigh) {
    if (IsWide)
      return Listed[I].Value.word(IsHigh);
    return IsHigh ? select(Listed[I], Field::half(true)) : Listed[I].Value;
  };
  Operand Halves[2];
  for (unsigned Half : {0, 1}) {
    Operands Sources;
    if (IsMove)
      Sources.push_back(Pick(Half, bit(Packed.Selected[0], Half)));
    else
      for (auto [I, Type] : enumerate(Operation.Sources))
        Sources.push_back(applySigns({{}, bit(Packed.Negated[Half], I)},
                                     Pick(I, bit(Packed.Selected[Half], I)),
                                     Type.Bits));
    Halves[Half] = computeOperation(Operation, std::move(Sources));
  }

  if (!IsWide)
    return B.emit("v_lshl_or_b32", Dst,
                  {Halves[1], Operand::constant(16), Halves[0]});
  for (unsigned Half : {0, 1})
    B.emit("v_mov_b32", Dst.word(Half), Halves[Half]);
}

/// A dot product of two pairs, whose halves are picked as a packed operation's.
void VectorLowering::lowerPairProduct(const std::string &Name) {
  const Semantics &Operation = find(Name);
  if (Operation.Sources.size() != 3)
    return B.reject();
  const Operand Dst = B.takeVector(Inst);
  const PackedModifiers Packed(Inst);
  const OperandType PairType =
      Name == "v_dot2_f32_f16" ? OperandType::of<F16>() : Operation.Sources[0];

  Operands Sources;
  for (unsigned I : {0, 1}) {
    const Source Pair = B.takeSource(Inst, PairType);
    Operand Halves[2];
    for (unsigned Half : {0, 1})
      Halves[Half] = applySigns(
          {{}, bit(Packed.Negated[Half], I)},
          select(Pair, Field::half(bit(Packed.Selected[Half], I))), 16);
    Sources.push_back(B.compute("v_lshl_or_b32",
                                {Halves[1], Operand::constant(16), Halves[0]}));
  }
  Sources.push_back(applySigns({{}, bit(Packed.Negated[0], 2)},
                               B.takeSource(Inst, Operation.Sources[2]).Value,
                               32));
  emitOperation(Operation, Dst, sgpr::Discard, std::move(Sources));
}

/// A single-precision FMA of which any operand can be a half.
void VectorLowering::lowerMixed(StringRef Name) {
  const Operand Dst = B.takeVector(Inst);
  const uint32_t IsHigh = Inst.takeList("op_sel").value_or(0);
  const uint32_t IsHalf = Inst.takeList("op_sel_hi").value_or(0);
  Operands Sources;
  for (unsigned I = 0; I < 3; ++I) {
    Source From = B.takeSource(Inst, bit(IsHalf, I) ? OperandType::of<F16>()
                                                    : OperandType::of<F32>());
    Operand Value = From.Value;
    if (bit(IsHalf, I))
      Value =
          B.compute("v_cvt_f32_f16", select(From, Field::half(bit(IsHigh, I))));
    Sources.push_back(applySigns(From, Value, 32));
  }

  Operand Sum = computeOperation(B.semantics("v_fma_f32"), std::move(Sources));
  if (Name == "_f32")
    return B.emit("v_mov_b32", Dst, Sum);
  writeField(Dst, computeOperation(B.semantics("v_cvt_f16_f32"), {Sum}),
             Field::half(Name == "hi_f16"), "UNUSED_PRESERVE");
}

/// Unlike the other packing conversions, this one heeds the mode.
void VectorLowering::lowerPackedConversion() {
  const Operand Dst = B.takeVector(Inst);
  Operand Halves[2];
  for (Operand &Half : Halves) {
    Source From = B.takeSource(Inst, OperandType::of<F32>());
    Half = computeOperation(B.semantics("v_cvt_f16_f32"),
                            {applySigns(From, From.Value, 32)});
  }
  B.emit("v_lshl_or_b32", Dst, {Halves[1], Operand::constant(16), Halves[0]});
}

void VectorLowering::lowerSwapOfRows(unsigned Lanes) {
  // These concern inactive lanes, at which the swap stops.
  Inst.take("fi");
  Inst.take("bound_ctrl");
  Operand Dst = B.takeVector(Inst);
  B.emit(swapRows, Dst.Index, B.takeVector(Inst), Lanes);
}

void VectorLowering::lowerPermuteRows(StringRef Name) {
  const bool Cross = Name.contains('x');
  Operand Dst = B.takeVector(Inst);
  Operands Sources = {B.takeVector(Inst)};
  if (Name.ends_with("_var_b32")) {
    Sources.push_back(B.takeVector(Inst));
  } else {
    Sources.append({B.takePlain(Inst), B.takePlain(Inst)});
    if (Sources[1].IsVector || Sources[2].IsVector)
      B.reject();
  }
  B.emit(permuteRows, Dst.Index, Sources,
         (Inst.takeList("op_sel").value_or(0) & 3) | (Cross ? RowsCross : 0));
}

void VectorLowering::lowerSwap() {
  Operand First = B.takeVector(Inst), Second = B.takeVector(Inst);
  Operand Saved = B.compute("v_mov_b32", First);
  B.emit("v_mov_b32", First, Second);
  B.emit("v_mov_b32", Second, Saved);
}

void VectorLowering::lowerSwapOfHalves() {
  const Source Halves[] = {B.takeVectorOrHalf(Inst), B.takeVectorOrHalf(Inst)};
  Operand Values[2];
  for (unsigned I : {0, 1})
    Values[I] = select(Halves[I], Field::half(Halves[I].IsHigh));
  for (unsigned I : {0, 1})
    writeField(Halves[I].Value, Values[1 - I], Field::half(Halves[I].IsHigh),
               "UNUSED_PRESERVE");
}

/// The name under which the table has this instruction's operation.
std::string VectorLowering::plainName() {
  StringRef Name = Inst.Mnemonic;
  if (Name.consume_front("v_cmpx_"))
    return ("v_cmp_" + Name).str();
  if (Name == "v_mov_b32" && B.ActiveIndexing == BlockBuilder::IndexSource)
    return "v_movrels_b32";
  if (Name == "v_mov_b32" && B.ActiveIndexing == BlockBuilder::IndexDst)
    return "v_movreld_b32";
  // The neg_lo bits of these say which operands are signed.
  if (Name == "v_dot4_i32_iu8" || Name == "v_dot8_i32_iu4") {
    if (Inst.takeList("neg_lo") != 3U)
      B.reject();
    return Name == "v_dot4_i32_iu8" ? "v_dot4_i32_i8" : "v_dot8_i32_i4";
  }
  return Name.str();
}

void VectorLowering::lower() {
  std::string Plain = plainName();
  StringRef Name = Plain;
  if (B.ActiveIndexing && !Name.starts_with("v_movrel"))
    B.reject("register indexing is simulated only for moves");

  if (Name.consume_front("v_pk_"))
    lowerPacked(Name);
  else if (Name.starts_with("v_dot2_"))
    lowerPairProduct(Plain);
  else if (Name.consume_front("v_fma_mix"))
    lowerMixed(Name);
  else if (Name == "v_cvt_pk_f16_f32")
    lowerPackedConversion();
  else if (Name == "v_permlane16_swap_b32" || Name == "v_permlane32_swap_b32")
    lowerSwapOfRows(Name.contains("16") ? 16 : 32);
  else if (Name.starts_with("v_permlane16_") ||
           Name.starts_with("v_permlanex16_"))
    lowerPermuteRows(Name);
  else if (Name == "v_swap_b32")
    lowerSwap();
  else if (Name == "v_swap_b16")
    lowerSwapOfHalves();
  else if (Name == "v_nop" || Name == "v_permlane64_b32") // Idle in wave32.
    Inst.takeAll();
  else
    lowerPlain(Plain);
}

void lowerScalarFloat(BlockBuilder &B, Instruction &Inst) {
  VectorLowering(B, Inst).lowerOnOneLane();
}

void lowerVectorAlu(BlockBuilder &B, Instruction &Inst) {
  VectorLowering(B, Inst).lower();
}

void lowerDualIssue(BlockBuilder &B, Instruction &X, Instruction &Y) {
  auto Name = [](const Instruction &Inst) {
    return ("v_" + Inst.Mnemonic.substr(StringRef("v_dual_").size())).str();
  };
  // Both read their sources before either writes.
  Operand Staging = B.temporary();
  Operand Dst = VectorLowering(B, X).lowerPlain(Name(X), Staging);
  VectorLowering(B, Y).lowerPlain(Name(Y));
  B.emit("v_mov_b32", Dst, Staging);
}

} // namespace amdgpusim
