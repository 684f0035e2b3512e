//===- LowerMemory.cpp - Memory instructions ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These mnemonics are built from parts, as in "global_load_d16_hi_u8", so they
// are parsed rather than listed. gfx11 renamed most of the parts.
//
//===----------------------------------------------------------------------===//

#include "decode/BlockBuilder.h"
#include "isa/CrossLane.h"
#include "isa/Memory.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace amdgpusim {
namespace {

/// How much a load or store moves, and to or from which part of a register.
struct Format {
  unsigned Bytes = 0;
  bool IsSigned = false;
  bool IsHalf = false;
  bool IsHigh = false;
};

struct Address {
  Space Where = Space::Global;
  Operand Vector;
  Operand Scalar;
  int32_t Offset = 0;
};

class MemoryLowering {
public:
  MemoryLowering(BlockBuilder &B, Instruction &Inst) : B(B), Inst(Inst) {}

  void lowerScalarLoad(StringRef Size);
  void lowerVector(StringRef Kind, StringRef Name);
  void lowerLds(StringRef Name);

private:
  Format parseFormat(StringRef Name);
  Operand takeScalar();
  bool takeCachePolicy();
  Address finishAddress(StringRef Kind, Operand Vector);

  void emit(Handler Run, const Address &At, Operand Dst, Operand Data = {},
            Operand Expected = {});
  void emitLoad(const Address &At, Format What, Operand Dst);
  void emitStore(const Address &At, Format What, Operand Data);
  void emitAtomic(const Address &At, StringRef Operation, Operand Dst,
                  Operand Data, Operand Expected);

  void lowerLdsTransfer(Direction Way, StringRef Name);
  void lowerLdsAtomic(StringRef Name);

  BlockBuilder &B;
  Instruction &Inst;
};

} // namespace

static unsigned bytesOf(StringRef Size) {
  static constexpr std::pair<StringLiteral, unsigned> Named[] = {
      {"byte", 1},   {"ubyte", 1},  {"sbyte", 1}, {"short", 2},
      {"ushort", 2}, {"sshort", 2}, {"dword", 4}};
  for (auto [Name, Bytes] : Named)
    if (Size == Name)
      return Bytes;
  unsigned Count = 0;
  if (Size.consume_front("dwordx"))
    return Size.getAsInteger(10, Count) ? 0 : 4 * Count;
  if (Size.consume_front("b") || Size.consume_front("u") ||
      Size.consume_front("i"))
    return Size.getAsInteger(10, Count) || Count % 8 ? 0 : Count / 8;
  return 0;
}

/// The name that gfx11 has for an atomic operation.
static std::string canonicalAtomic(StringRef Name) {
  const char *Width = Name.consume_back("_x2") ? "64" : "32";
  StringRef Stem = StringSwitch<StringRef>(Name)
                       .Case("smin", "min_i")
                       .Case("smax", "max_i")
                       .Case("umin", "min_u")
                       .Case("umax", "max_u")
                       .Case("fmin", "min_f")
                       .Case("fmax", "max_f")
                       .Case("csub", "csub_u")
                       .Default("");
  if (!Stem.empty())
    return (Stem + Width).str();
  if (Name.contains('_'))
    return Name.str();
  bool IsArithmetic = is_contained({"add", "sub", "inc", "dec"}, Name);
  return (Name + (IsArithmetic ? "_u" : "_b") + Width).str();
}

Format MemoryLowering::parseFormat(StringRef Name) {
  Format What;
  for (StringRef Part : split(Name, '_')) {
    if (Part == "d16") {
      What.IsHalf = true;
    } else if (Part == "hi") {
      What.IsHigh = true;
    } else if (!What.Bytes && bytesOf(Part)) {
      What.Bytes = bytesOf(Part);
      What.IsSigned = is_contained({"sbyte", "sshort", "i8", "i16"}, Part);
    } else {
      What.Bytes = 0;
      break;
    }
  }
  if (What.Bytes == 0 || What.Bytes > 16) {
    B.reject("the simulator lacks it");
    What.Bytes = 4;
  }
  return What;
}

Operand MemoryLowering::takeScalar() {
  Operand Value = B.takePlain(Inst);
  if (Value.IsVector)
    B.reject();
  return Value;
}

/// Returns whether the access asks to see other compute units' stores.
bool MemoryLowering::takeCachePolicy() {
  bool IsCoherent = false;
  for (StringRef Name : {"glc", "sc0", "sc1", "scc", "scope"})
    IsCoherent |= Inst.take(Name).has_value();
  for (StringRef Name : {"slc", "dlc", "nt", "th"})
    Inst.take(Name);
  return IsCoherent;
}

void MemoryLowering::emit(Handler Run, const Address &At, Operand Dst,
                          Operand Data, Operand Expected) {
  B.emit(Run, Dst.Index, {At.Vector, At.Scalar, Data, Expected}, At.Offset);
}

void MemoryLowering::emitLoad(const Address &At, Format What, Operand Dst) {
  Operand Loaded = What.IsHalf ? B.temporary() : Dst;
  emit(findTransfer(At.Where, Direction::Load, What.Bytes), At, Loaded);
  if (What.IsSigned)
    B.emit("v_bfe_i32", Loaded,
           {Loaded, Operand(), Operand::constant(8 * What.Bytes)});
  // Registers with ECC, which the CDNA parts have, are only written whole.
  if (What.IsHalf)
    B.insertField(Dst, Loaded, What.IsHigh ? 16 : 0, 16, B.arch().isRdna());
}

void MemoryLowering::emitStore(const Address &At, Format What, Operand Data) {
  if (What.IsHigh)
    Data = B.compute("v_lshrrev_b32", {Operand::constant(16), Data});
  emit(findTransfer(At.Where, Direction::Store, What.Bytes), At, {}, Data);
}

void MemoryLowering::emitAtomic(const Address &At, StringRef Operation,
                                Operand Dst, Operand Data, Operand Expected) {
  Handler Run = findAtomic(At.Where, Operation);
  if (!Run)
    B.reject("the simulator lacks it");
  emit(Run, At, Dst, Data, Expected);
}

void MemoryLowering::lowerScalarLoad(StringRef Size) {
  const unsigned Bytes = bytesOf(Size);
  if (!Bytes)
    B.reject("the simulator lacks it");
  unsigned Dst = B.takeScalarDst(Inst);
  Operand Base = takeScalar(), Offset = takeScalar();
  int32_t Immediate = Inst.takeNumber("offset").value_or(0);
  if (Offset.isConstant())
    Immediate += int32_t(std::exchange(Offset, {}).Constant);
  if (takeCachePolicy())
    B.emit(invalidateScalarCache);
  B.emit(Bytes < 4 ? loadScalarPart : loadScalars, Dst,
         {Base, Offset, Operand::constant(Bytes)}, Immediate);
  if (Size.starts_with("i"))
    B.emit("s_sext_i32_" + Size, Operand::scalar(Dst), Operand::scalar(Dst));
}

/// Takes the operands that follow the vector address and the data.
Address MemoryLowering::finishAddress(StringRef Kind, Operand Vector) {
  int32_t Offset = Inst.takeNumber("offset").value_or(0);
  if (Kind == "flat")
    return {Space::Flat, Vector, {}, Offset};
  if (Kind == "global")
    return {Space::Global, Vector, takeScalar(), Offset};
  if (Kind == "scratch")
    return {Space::Scratch, Vector, takeScalar(), Offset};

  Inst.take("offen");
  if (B.arch().hasArchitectedScratch())
    B.reject("buffers other than scratch memory are not simulated");
  B.emit(resolveScratchBuffer, sgpr::Temporary, {takeScalar(), takeScalar()});
  return {Space::Scratch, Vector, Operand::scalar(sgpr::Temporary), Offset};
}

void MemoryLowering::lowerVector(StringRef Kind, StringRef Name) {
  B.countMemoryOp();
  const bool IsCoherent = takeCachePolicy();

  if (Name.consume_front("load_")) {
    Format What = parseFormat(Name);
    Operand Dst = B.takeVector(Inst);
    // The host could otherwise move this load ahead of an earlier store.
    if (IsCoherent)
      B.emit(fence);
    return emitLoad(finishAddress(Kind, B.takePlain(Inst)), What, Dst);
  }

  if (Name.consume_front("store_")) {
    Format What = parseFormat(Name);
    Operand Vector = B.takePlain(Inst), Data = B.takePlain(Inst);
    if (Kind == "buffer")
      std::swap(Vector, Data);
    if (!Data.IsVector)
      B.reject();
    return emitStore(finishAddress(Kind, Vector), What, Data);
  }

  if (Kind == "buffer" || !Name.consume_front("atomic_"))
    return B.reject("the simulator lacks it");
  bool Returns = Inst.operandsLeft() == (Kind == "flat" ? 3 : 4);
  Operand Dst = Returns ? B.takeVector(Inst) : B.temporary(2);
  Operand Vector = B.takeVector(Inst), Data = B.takeVector(Inst);
  emitAtomic(finishAddress(Kind, Vector), canonicalAtomic(Name), Dst, Data,
             Data.word(Data.Width / 2));
  B.endBlockInAtomic();
}

void MemoryLowering::lowerLdsTransfer(Direction Way, StringRef Name) {
  const bool IsPair = Name.consume_front("_2addr") || Name.consume_front("2");
  const bool IsStrided =
      Name.consume_front("_stride64") || Name.consume_front("st64");
  const Format What = parseFormat(Name.substr(1));
  const Operand Dst = Way == Direction::Load ? B.takeVector(Inst) : Operand();
  const Operand Vector = B.takeVector(Inst);

  auto At = [&](StringRef Modifier) -> Address {
    int32_t Unit = !IsPair ? 1 : What.Bytes * (IsStrided ? 64 : 1);
    int32_t Offset = Inst.takeNumber(Modifier).value_or(0);
    return {Space::Lds, Vector, {}, Offset * Unit};
  };
  if (Way == Direction::Store) {
    emitStore(At(IsPair ? "offset0" : "offset"), What, B.takeVector(Inst));
    if (IsPair)
      emitStore(At("offset1"), What, B.takeVector(Inst));
  } else if (!IsPair) {
    emitLoad(At("offset"), What, Dst);
  } else {
    // The first half of the destination may be the address.
    Operand First = B.temporary(2);
    emitLoad(At("offset0"), What, First);
    emitLoad(At("offset1"), What, Dst.word(What.Bytes / 4));
    B.emit("v_mov_b" + Twine(8 * What.Bytes), Dst, First);
  }
}

void MemoryLowering::lowerLdsAtomic(StringRef Name) {
  auto [Stem, Type] = Name.rsplit('_');
  Operand Dst = Stem.consume_back("_rtn") ? B.takeVector(Inst) : B.temporary(2);
  StringRef Operation = StringSwitch<StringRef>(Stem)
                            .Case("wrxchg", "swap")
                            .Case("storexchg", "swap")
                            .Case("cmpst", "cmpswap")
                            .Case("cmpstore", "cmpswap")
                            .Default(Stem);
  std::string Canonical = (Operation + "_" + Type).str();
  if (!findAtomic(Space::Lds, Canonical))
    return B.reject("the simulator lacks it");

  Address At = {Space::Lds, B.takeVector(Inst), Operand(),
                int32_t(Inst.takeNumber("offset").value_or(0))};
  Operand Data = B.takeVector(Inst);
  Operand Expected = Operation == "cmpswap" ? B.takeVector(Inst) : Data;
  if (Stem == "cmpst")
    std::swap(Data, Expected);
  emitAtomic(At, Canonical, Dst, Data, Expected);
}

void MemoryLowering::lowerLds(StringRef Name) {
  if (Name.consume_front("read") || Name.consume_front("load"))
    return lowerLdsTransfer(Direction::Load, Name);
  if (!Name.starts_with("storexchg") &&
      (Name.consume_front("write") || Name.consume_front("store")))
    return lowerLdsTransfer(Direction::Store, Name);

  if (Name == "swizzle_b32") {
    Operand Dst = B.takeVector(Inst);
    Inst.take("offset");
    B.emit(swizzle, Dst.Index, B.takeVector(Inst), uint16_t(B.encoding()));
  } else if (Name == "permute_b32" || Name.starts_with("bpermute_")) {
    Operand Dst = B.takeVector(Inst);
    B.emit(Name == "permute_b32" ? permuteForward : permuteBackward, Dst.Index,
           {B.takeVector(Inst), B.takeVector(Inst),
            Operand::constant(Name == "bpermute_fi_b32")},
           Inst.takeNumber("offset").value_or(0));
  } else {
    lowerLdsAtomic(Name);
  }
}

bool lowerMemory(BlockBuilder &B, Instruction &Inst) {
  MemoryLowering Lowering(B, Inst);
  auto [Kind, Name] = Inst.Mnemonic.split('_');
  if (Kind == "s" && Name.consume_front("load_"))
    Lowering.lowerScalarLoad(Name);
  else if (Kind == "ds")
    Lowering.lowerLds(Name);
  else if (is_contained({"flat", "global", "scratch", "buffer"}, Kind))
    Lowering.lowerVector(Kind, Name);
  else
    return false;
  return true;
}

} // namespace amdgpusim
