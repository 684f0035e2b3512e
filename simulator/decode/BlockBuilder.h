//===- BlockBuilder.h - Reads operands and emits micro-ops ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_DECODE_BLOCKBUILDER_H
#define SIMULATOR_DECODE_BLOCKBUILDER_H

#include "decode/Block.h"
#include "decode/Instruction.h"
#include "isa/Semantics.h"

#include "llvm/ADT/Twine.h"

namespace amdgpusim {

/// A source operand and the modifiers that are written around it.
struct Source {
  Operand Value;
  bool Negate = false;
  bool Absolute = false;
  bool SignExtend = false;
  /// Written as "v0.h".
  bool IsHigh = false;
};

/// What the lowering of all kinds of instruction shares. Failure is sticky:
/// after reject(), calls go on returning harmless values, and in the end the
/// instruction's micro-ops are replaced by one that stops the wave.
class BlockBuilder {
public:
  BlockBuilder(const Architecture &Arch, Block &Result)
      : Arch(Arch), Result(Result) {}

  /// Appends an instruction. \p Text is empty if it does not disassemble.
  void add(llvm::StringRef Text, uint64_t Address, unsigned Size,
           uint32_t FirstWord);
  bool isComplete() const { return IsComplete; }

  const Architecture &arch() const { return Arch; }
  FloatMode mode() const { return Result.Mode; }
  /// The first 32 bits of the current instruction.
  uint32_t encoding() const { return Encoding; }
  uint64_t nextAddress() const { return Result.End; }

  void reject(const char *Reason = "the simulator lacks this form of it");
  void endBlock() { IsComplete = true; }
  void endBlockInAtomic() { IsComplete = Result.EndsInAtomic = true; }
  void countMemoryOp() { ++Result.MemoryOps; }

  Source takeSource(Instruction &Inst, OperandType Type);
  /// A register or an integer, without modifiers. "off" is the constant 0.
  Operand takePlain(Instruction &Inst);
  Operand takeVector(Instruction &Inst);
  Source takeVectorOrHalf(Instruction &Inst);
  /// The index of a scalar destination.
  unsigned takeScalarDst(Instruction &Inst);

  /// A vector register that is free until the next instruction.
  Operand temporary(unsigned Width = 1);

  const Semantics &semantics(const llvm::Twine &Mnemonic);

  /// The result is valid until the next micro-op is emitted.
  MicroOp &emit(Handler Run, unsigned Dst = sgpr::Discard,
                llvm::ArrayRef<Operand> Sources = {}, int32_t Immediate = 0);
  void emit(const llvm::Twine &Mnemonic, Operand Dst,
            llvm::ArrayRef<Operand> Sources);
  /// Emits a vector operation into a temporary, which it returns.
  Operand compute(const llvm::Twine &Mnemonic, llvm::ArrayRef<Operand> Sources);

  /// Puts the low \p Width bits of \p Value at \p Offset in \p Dst. The other
  /// bits are kept or cleared.
  void insertField(Operand Dst, Operand Value, unsigned Offset, unsigned Width,
                   bool KeepRest);

  /// Which operands of v_mov_b32 M0 offsets, after s_set_gpr_idx_on.
  enum Indexing { NoIndexing = 0, IndexSource = 1, IndexDst = 8 };
  unsigned ActiveIndexing = NoIndexing;

private:
  void lower(llvm::StringRef Text);
  std::optional<Operand> parseRegister(llvm::StringRef Text);
  Operand parseConstant(llvm::StringRef Text, OperandType Type);

  const Architecture &Arch;
  Block &Result;
  bool IsComplete = false;

  uint32_t Encoding = 0;
  unsigned NextTemporary = vgpr::Temporary;
  const char *Rejection = nullptr;
};

/// Each returns false, having consumed nothing, if \p Inst is not its kind.
bool lowerControl(BlockBuilder &B, Instruction &Inst);
bool lowerMemory(BlockBuilder &B, Instruction &Inst);

void lowerScalarAlu(BlockBuilder &B, Instruction &Inst);
void lowerScalarFloat(BlockBuilder &B, Instruction &Inst);
void lowerVectorAlu(BlockBuilder &B, Instruction &Inst);
void lowerDualIssue(BlockBuilder &B, Instruction &X, Instruction &Y);

} // namespace amdgpusim

#endif // SIMULATOR_DECODE_BLOCKBUILDER_H
