//===- Semantics.cpp - What each mnemonic computes ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "isa/Semantics.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace amdgpusim {

SemanticsTable::SemanticsTable() {
  addScalarOps(*this);
  addIntegerOps(*this);
  addFloatOps(*this);
  addFloatOrdering(*this);
  addConversions(*this);
  addComparisons(*this);
  addCrossLaneOps(*this);
}

const SemanticsTable &SemanticsTable::get() {
  // Never destroyed: kernels can still be running when the program exits.
  static const auto *Table = new SemanticsTable;
  return *Table;
}

const Semantics *SemanticsTable::find(StringRef Mnemonic) const {
  auto Found = Entries.find(Mnemonic);
  return Found == Entries.end() ? nullptr : &Found->second;
}

void SemanticsTable::add(StringRef Mnemonics, Handler Run, OperandType Result,
                         bool HasScalarResult, bool HasFlag,
                         ArrayRef<OperandType> Sources) {
  Semantics Entry{Run, Result, HasScalarResult, HasFlag, {}};
  for (OperandType Source : Sources)
    if (Source)
      Entry.Sources.push_back(Source);
  for (StringRef Mnemonic : split(Mnemonics, ' ')) {
    [[maybe_unused]] bool IsNew = Entries.try_emplace(Mnemonic, Entry).second;
    assert(IsNew && "mnemonic defined twice");
  }
}

} // namespace amdgpusim
