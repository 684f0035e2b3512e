//===- Instruction.cpp - One line of assembly, taken apart ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "decode/Instruction.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace amdgpusim {

/// Takes \p Text up to the first space or comma that is not in brackets.
static StringRef takeToken(StringRef &Text) {
  Text = Text.ltrim();
  size_t End = 0;
  for (int Depth = 0; End < Text.size(); ++End) {
    char C = Text[End];
    if (Depth == 0 && (C == ' ' || C == ',') && End > 0)
      break;
    Depth += (C == '[' || C == '(') - (C == ']' || C == ')');
  }
  StringRef Token = Text.take_front(End);
  Text = Text.drop_front(End);
  return Token;
}

Instruction::Instruction(StringRef Text) : Mnemonic(takeToken(Text)) {
  for (StringRef Encoding : {"_dpp", "_sdwa", "_e32", "_e64"})
    Mnemonic.consume_back(Encoding);

  // Commas separate the operands, and spaces the modifiers that follow them.
  if (!Text.empty())
    do
      Operands.push_back(takeToken(Text));
    while (Text.consume_front(","));
  while (!Text.ltrim().empty())
    Modifiers.push_back(takeToken(Text));
}

StringRef Instruction::takeOperand() {
  return operandsLeft() ? Operands[NextOperand++] : StringRef();
}

std::optional<StringRef> Instruction::take(StringRef Name) {
  for (StringRef &Modifier : Modifiers) {
    auto [Key, Value] = Modifier.split(':');
    if (Key != Name)
      continue;
    Modifiers.erase(&Modifier);
    return Value;
  }
  return std::nullopt;
}

std::optional<int64_t> Instruction::takeNumber(StringRef Name) {
  std::optional<StringRef> Text = take(Name);
  int64_t Value = 0;
  if (!Text)
    return std::nullopt;
  if (Text->getAsInteger(0, Value))
    Modifiers.push_back(*Text);
  return Value;
}

std::optional<uint32_t> Instruction::takeList(StringRef Name, unsigned Bits) {
  std::optional<StringRef> Text = take(Name);
  if (!Text)
    return std::nullopt;
  uint32_t Packed = 0;
  for (char C : reverse(*Text))
    if (isDigit(C))
      Packed = Packed << Bits | (C - '0');
  return Packed;
}

void Instruction::takeAll() {
  NextOperand = Operands.size();
  Modifiers.clear();
}

} // namespace amdgpusim
