//===- Semantics.h - What each mnemonic computes ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One table serves all architectures. An entry lists all the names that an
// operation has had; the disassembler decides which of them can occur.
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_ISA_SEMANTICS_H
#define SIMULATOR_ISA_SEMANTICS_H

#include "isa/MicroOp.h"
#include "isa/Values.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

namespace amdgpusim {

/// As much of an operand's type as constants and modifiers depend on.
struct OperandType {
  enum KindTy : uint8_t { None, Unsigned, Signed, Float, Mask };

  KindTy Kind = None;
  uint8_t Bits = 0;

  explicit operator bool() const { return Kind != None; }
  bool isFloat() const { return Kind == Float; }
  unsigned words() const { return Bits > 32 ? 2 : 1; }

  template <typename T> static constexpr OperandType of() {
    if constexpr (std::is_void_v<T> || std::is_same_v<T, LaneId>)
      return {};
    else if constexpr (std::is_same_v<T, bool>)
      return {Mask, 64};
    else if constexpr (IsFloat<T>)
      return {Float, BitWidth<T>};
    else
      return {std::is_signed_v<T> ? Signed : Unsigned, BitWidth<T>};
  }
};

/// An instruction lists its result, then its flag, then its sources. If it
/// lists one source too few, the last is VCC if it is a mask, and otherwise the
/// old value of the destination.
struct Semantics {
  Handler Run = nullptr;
  OperandType Result;
  bool HasScalarResult = false;
  bool HasFlag = false;
  llvm::SmallVector<OperandType, MicroOp::MaxSources> Sources;
};

class SemanticsTable {
public:
  static const SemanticsTable &get();

  const Semantics *find(llvm::StringRef Mnemonic) const;

  /// \p Mnemonics are separated by spaces.
  void add(llvm::StringRef Mnemonics, Handler Run, OperandType Result,
           bool HasScalarResult, bool HasFlag,
           llvm::ArrayRef<OperandType> Sources);

private:
  SemanticsTable();

  llvm::StringMap<Semantics> Entries;
};

void addScalarOps(SemanticsTable &Table);
void addIntegerOps(SemanticsTable &Table);
void addFloatOps(SemanticsTable &Table);
void addFloatOrdering(SemanticsTable &Table);
void addConversions(SemanticsTable &Table);
void addComparisons(SemanticsTable &Table);
void addCrossLaneOps(SemanticsTable &Table);

/// Splits a function's return type into a value and a flag.
template <typename T> struct ResultTraits {
  using Value = T;
  static constexpr bool HasFlag = false;
  static T value(T Result) { return Result; }
};
template <typename T> struct ResultTraits<Flagged<T>> {
  using Value = T;
  static constexpr bool HasFlag = true;
  static T value(Flagged<T> Result) { return Result.Value; }
  static bool flag(Flagged<T> Result) { return Result.Flag; }
};
template <> struct ResultTraits<bool> {
  using Value = void;
  static constexpr bool HasFlag = true;
  static bool flag(bool Result) { return Result; }
};

} // namespace amdgpusim

#endif // SIMULATOR_ISA_SEMANTICS_H
