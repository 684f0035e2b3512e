//===- ListItem.h - An item of a clause, as text ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_LISTITEM_H
#define OMPTARGET_ASAN_PROGRAM_LISTITEM_H

#include "llvm/ADT/StringRef.h"

namespace omptarget_asan {

/// What Clang tells libomptarget of an item, which is enough to find its type.
struct ListItem {
  /// Such as "m.w[0:n]".
  llvm::StringRef Expression = "";
  /// Where its variable, or else its last member, is declared. 0 if unknown.
  unsigned Line = 0;
  /// Whether it stands for the struct around Expression. Clang makes one such
  /// item for the members that a directive maps, from the first to the last.
  bool IsEnclosing = false;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PROGRAM_LISTITEM_H
