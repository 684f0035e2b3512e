//===- BlockBuilder.cpp - Reads operands and emits micro-ops --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "decode/BlockBuilder.h"

#include "isa/Control.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace amdgpusim {

void BlockBuilder::add(StringRef Text, uint64_t Address, unsigned Size,
                       uint32_t FirstWord) {
  Encoding = FirstWord;
  NextTemporary = vgpr::Temporary;
  Result.End = Address + Size;
  ++Result.Instructions;

  size_t FirstOp = Result.Ops.size();
  if (Text.empty())
    reject("it is not a valid instruction");
  else
    lower(Text);
  if (IsComplete && ActiveIndexing)
    reject("register indexing across a branch is not simulated");

  if (Rejection) {
    Result.Ops.resize(FirstOp);
    emit(refuse, sgpr::Discard,
         Operand::constant(reinterpret_cast<uintptr_t>(Rejection)));
    endBlock();
  }
  Result.Origins.resize(Result.Ops.size(), Address);
}

static bool isScalarFloat(StringRef Name) {
  return Name.starts_with("v_s_") || Name.starts_with("s_cvt_") ||
         (Name.starts_with("s_") &&
          (Name.ends_with("_f16") || Name.ends_with("_f32")));
}

void BlockBuilder::lower(StringRef Text) {
  auto [FirstText, SecondText] = Text.split(" :: ");
  Instruction Inst(FirstText), Second(SecondText);
  if (!SecondText.empty())
    lowerDualIssue(*this, Inst, Second);
  else if (isScalarFloat(Inst.Mnemonic))
    lowerScalarFloat(*this, Inst);
  else if (Inst.Mnemonic.starts_with("v_"))
    lowerVectorAlu(*this, Inst);
  else if (!lowerControl(*this, Inst) && !lowerMemory(*this, Inst))
    lowerScalarAlu(*this, Inst);
  if (!Inst.isConsumed() || !Second.isConsumed())
    reject();
}

void BlockBuilder::reject(const char *Reason) {
  if (!Rejection)
    Rejection = Reason;
}

/// Parses "7" or "[4:7]" as registers in a file of \p Count.
static std::optional<Operand> parseRange(StringRef Text, Operand File,
                                         unsigned Count) {
  auto [FirstText, LastText] = Text.trim("[]").split(':');
  unsigned First = 0, Last = 0;
  if (FirstText.getAsInteger(10, First) ||
      (LastText.empty() ? FirstText : LastText).getAsInteger(10, Last) ||
      Last < First || Last >= Count)
    return std::nullopt;
  File.Index += First;
  File.Width = Last - First + 1;
  return File;
}

std::optional<Operand> BlockBuilder::parseRegister(StringRef Text) {
  auto Aperture = [](uint32_t High, uint32_t Low) {
    return Operand::constant(Make_64(High, Low));
  };
  std::optional<Operand> Named =
      StringSwitch<std::optional<Operand>>(Text)
          .Case("vcc", Operand::scalar(sgpr::Vcc, 2))
          .Case("vcc_lo", Operand::scalar(sgpr::Vcc))
          .Case("vcc_hi", Operand::scalar(sgpr::Vcc + 1))
          .Case("exec", Operand::scalar(sgpr::Exec, 2))
          .Case("exec_lo", Operand::scalar(sgpr::Exec))
          .Case("exec_hi", Operand::scalar(sgpr::Exec + 1))
          .Case("flat_scratch", Operand::scalar(sgpr::FlatScratch, 2))
          .Case("flat_scratch_lo", Operand::scalar(sgpr::FlatScratch))
          .Case("flat_scratch_hi", Operand::scalar(sgpr::FlatScratch + 1))
          .Case("m0", Operand::scalar(sgpr::M0))
          .Case("src_scc", Operand::scalar(sgpr::Scc))
          .Case("null", Operand::constant(0))
          .Case("off", Operand::constant(0))
          .Case("src_shared_base", Aperture(Arch.LdsAperture, 0))
          .Case("src_shared_limit", Aperture(Arch.LdsAperture, ~0U))
          .Case("src_private_base", Aperture(Arch.ScratchAperture, 0))
          .Case("src_private_limit", Aperture(Arch.ScratchAperture, ~0U))
          .Default(std::nullopt);
  if (Named)
    return Named;

  if (Text.consume_front("ttmp"))
    return parseRange(Text, Operand::scalar(sgpr::Ttmp), sgpr::NumTtmp);
  if (Text.consume_front("s"))
    return parseRange(Text, Operand::scalar(0), sgpr::NumGeneral);
  if (Text.consume_front("a"))
    return parseRange(Text, Operand::vector(vgpr::Accumulator),
                      vgpr::NumGeneral);
  if (!Text.consume_front("v"))
    return std::nullopt;
  auto Vector = parseRange(Text, Operand::vector(0), vgpr::NumGeneral);
  if (Vector)
    Result.VgprsUsed =
        std::max<uint16_t>(Result.VgprsUsed, Vector->Index + Vector->Width);
  return Vector;
}

static bool unwrap(StringRef &Text, StringRef Open, StringRef Close) {
  if (!Text.starts_with(Open) || !Text.ends_with(Close))
    return false;
  Text = Text.drop_front(Open.size());
  Text.consume_back(Close);
  return true;
}

Operand BlockBuilder::parseConstant(StringRef Text, OperandType Type) {
  // This marks a literal whose value an inline constant could have had.
  unwrap(Text, "lit(", ")");
  if (double Number = 0; Text.contains('.') && !Text.getAsDouble(Number)) {
    if (Type.Bits == 64)
      return Operand::constant(toBits(Number));
    if (Type.Bits == 16 && Type.isFloat())
      return Operand::constant(toBits(F16(Number)));
    return Operand::constant(toBits(F32(Number)));
  }

  int64_t Value = 0;
  if (Text.getAsInteger(0, Value))
    reject();
  // A literal has 32 bits, and is printed in hexadecimal.
  if (Type.Bits == 64 && Text.starts_with("0x") && isUInt<32>(Value)) {
    if (Type.isFloat())
      return Operand::constant(uint64_t(Value) << 32);
    if (Type.Kind == OperandType::Signed)
      return Operand::constant(int32_t(Value));
  }
  return Operand::constant(Value);
}

/// Removes the suffix that names half a register, and tells if it was ".h".
static bool consumeHalf(StringRef &Text) {
  return !Text.consume_back(".l") && Text.consume_back(".h");
}

Source BlockBuilder::takeSource(Instruction &Inst, OperandType Type) {
  StringRef Text = Inst.takeOperand();
  Source Parsed;
  bool IsNumber = Text.size() > 1 && isDigit(Text[1]);
  Parsed.Negate =
      unwrap(Text, "neg(", ")") || (!IsNumber && Text.consume_front("-"));
  Parsed.Absolute = unwrap(Text, "|", "|");
  Parsed.SignExtend = unwrap(Text, "sext(", ")");
  Parsed.IsHigh = consumeHalf(Text);
  std::optional<Operand> Register = parseRegister(Text);
  Parsed.Value = Register ? *Register : parseConstant(Text, Type);
  if (Inst.Mnemonic.ends_with("_bf16") && !Type.isFloat() && !Register &&
      Text.contains('.'))
    reject("inline bfloat16 constants are not simulated");
  if (Type.Kind == OperandType::Mask && Parsed.Value.IsVector)
    reject();
  return Parsed;
}

Operand BlockBuilder::takePlain(Instruction &Inst) {
  StringRef Text = Inst.takeOperand();
  std::optional<Operand> Register = parseRegister(Text);
  return Register ? *Register : parseConstant(Text, OperandType::of<U32>());
}

Operand BlockBuilder::takeVector(Instruction &Inst) {
  Operand Register = takePlain(Inst);
  if (!Register.IsVector)
    reject();
  return Register;
}

Source BlockBuilder::takeVectorOrHalf(Instruction &Inst) {
  Source Register = takeSource(Inst, OperandType::of<U32>());
  if (!Register.Value.IsVector)
    reject();
  return Register;
}

unsigned BlockBuilder::takeScalarDst(Instruction &Inst) {
  Operand Register = takePlain(Inst);
  if (Register.IsVector || Register.Index == sgpr::Scc)
    reject();
  return Register.isConstant() ? +sgpr::Discard : Register.Index;
}

Operand BlockBuilder::temporary(unsigned Width) {
  if (NextTemporary + Width > vgpr::Count)
    reject();
  return Operand::vector(std::exchange(NextTemporary, NextTemporary + Width),
                         Width);
}

const Semantics &BlockBuilder::semantics(const Twine &Mnemonic) {
  const SemanticsTable &Table = SemanticsTable::get();
  if (const Semantics *Found = Table.find(Mnemonic.str()))
    return *Found;
  reject("the simulator lacks it");
  return *Table.find("v_mov_b32");
}

MicroOp &BlockBuilder::emit(Handler Run, unsigned Dst,
                            ArrayRef<Operand> Sources, int32_t Immediate) {
  assert(Sources.size() <= MicroOp::MaxSources && "too many sources");
  MicroOp &Op = Result.Ops.emplace_back();
  Op.Run = Run;
  Op.Dst = Dst;
  Op.Immediate = Immediate;
  copy(Sources, Op.Src);
  return Op;
}

void BlockBuilder::emit(const Twine &Mnemonic, Operand Dst,
                        ArrayRef<Operand> Sources) {
  emit(semantics(Mnemonic).Run, Dst.Index, Sources);
}

Operand BlockBuilder::compute(const Twine &Mnemonic,
                              ArrayRef<Operand> Sources) {
  const Semantics &Operation = semantics(Mnemonic);
  Operand Dst = temporary(Operation.Result.words());
  emit(Operation.Run, Dst.Index, Sources);
  return Dst;
}

void BlockBuilder::insertField(Operand Dst, Operand Value, unsigned Offset,
                               unsigned Width, bool KeepRest) {
  Operand Field =
      Operand::constant(maskTrailingOnes<uint32_t>(Width) << Offset);
  if (Offset)
    Value = compute("v_lshlrev_b32", {Operand::constant(Offset), Value});
  emit("v_bfi_b32", Dst, {Field, Value, KeepRest ? Dst : Operand()});
}

} // namespace amdgpusim
