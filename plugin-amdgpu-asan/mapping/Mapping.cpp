//===- Mapping.cpp - Host data and its device copy ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Mapping.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace omptarget_asan;

StringRef MapClause::type() const {
  static constexpr StringLiteral Names[] = {"alloc", "to", "from", "tofrom"};
  return Names[Flags & (To | From)];
}

void Mapping::noteSkippedCopy(const SkippedCopy &Copy) {
  auto KeyOf = [](const SkippedCopy &C) {
    const SourceLocation &Place = C.Item.Directive;
    return std::tie(Place.Line, Place.Column, C.Direction, C.Item.Name,
                    Place.File);
  };
  erase_if(SkippedCopies,
           [&](const SkippedCopy &Old) { return KeyOf(Old) == KeyOf(Copy); });
  if (SkippedCopies.size() == MaxSkippedCopies)
    SkippedCopies.erase(SkippedCopies.begin());
  SkippedCopies.push_back(Copy);
}
