//===- Explanation.h - A report in words ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_EXPLANATION_H
#define OMPTARGET_ASAN_REPORT_EXPLANATION_H

#include "report/Report.h"
#include "llvm/ADT/Twine.h"

namespace omptarget_asan {

std::string hex(uint64_t Address);

/// Such as "device copy of 'x[0:n]'".
std::string nounFor(const MemoryObject &Object);

/// Such as "map(to: x[0:n])". \p MapType is as in MemoryObject, or empty.
std::string mapClause(llvm::StringRef MapType, const llvm::Twine &Item);

/// The map type that is safe for data that \p A uses.
llvm::StringRef mapTypeFor(const Access &A);

/// The prose that every format prints. The report's cause writes first, and
/// then the object is described, unless the cause has had that done.
class Explanation {
public:
  /// A line, and the stack that it speaks of, if any.
  struct Note {
    std::string Text;
    StackTrace Stack;
  };

  explicit Explanation(const Report &R);

  // For causes.

  const Report &report() const { return R; }
  void note(const llvm::Twine &Text, StackTrace Stack = {});
  /// "<Verb> at <directive> by thread T0 here:", and the stack.
  void note(const llvm::Twine &Verb, const PastEvent &Event);
  /// Says where the access lies in the report's object, and its history.
  void describeObject();
  /// Says where \p Object was made and, if it was, released.
  void describeHistory(const MemoryObject &Object);
  /// What to change. Only what is sure to be true.
  void setHint(const llvm::Twine &Text) { Hint = Text.str(); }

  // For formats.

  /// Such as "READ of size 8 at 0x1000".
  std::string action() const;
  /// Such as "team 3 thread 232".
  std::string actor() const;
  llvm::ArrayRef<Note> notes() const { return Notes; }
  llvm::StringRef hint() const { return Hint; }

private:
  const Report &R;
  std::vector<Note> Notes;
  std::string Hint;
  bool HasDescribedObject = false;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_EXPLANATION_H
