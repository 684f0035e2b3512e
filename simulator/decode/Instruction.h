//===- Instruction.h - One line of assembly, taken apart --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SIMULATOR_DECODE_INSTRUCTION_H
#define SIMULATOR_DECODE_INSTRUCTION_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace amdgpusim {

/// Operands and modifiers are consumed as they are understood. Whatever is left
/// in the end is a form of the instruction that the simulator lacks.
class Instruction {
public:
  /// Keeps references into \p Text.
  explicit Instruction(llvm::StringRef Text);

  /// Without a suffix that only names the encoding, such as "_e64".
  llvm::StringRef Mnemonic;

  size_t operandsLeft() const { return Operands.size() - NextOperand; }
  /// Empty if there is none left.
  llvm::StringRef takeOperand();

  /// The text after "Name:", which is empty for a modifier that has no value.
  std::optional<llvm::StringRef> take(llvm::StringRef Name);
  std::optional<int64_t> takeNumber(llvm::StringRef Name);
  /// A list such as "[0,1,1]", packed with \p Bits for each, the first lowest.
  std::optional<uint32_t> takeList(llvm::StringRef Name, unsigned Bits = 1);

  /// For instructions that are understood from their encoding.
  void takeAll();
  bool isConsumed() const { return !operandsLeft() && Modifiers.empty(); }

private:
  llvm::SmallVector<llvm::StringRef, 6> Operands;
  llvm::SmallVector<llvm::StringRef, 6> Modifiers;
  size_t NextOperand = 0;
};

} // namespace amdgpusim

#endif // SIMULATOR_DECODE_INSTRUCTION_H
