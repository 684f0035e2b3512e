//===- Report.h - A bug, as a value -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_REPORT_H
#define OMPTARGET_ASAN_REPORT_REPORT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace omptarget_asan {

enum class BugKind {
  HeapBufferOverflow,
  HeapUseAfterFree,
  UnmappedAccess,
  NullDereference,
  GlobalBufferOverflow,
  SharedBufferOverflow,
  StackBufferOverflow,
  StackUseAfterScope,
  StackOverflow,
  UseAfterPoison,
  DoubleFree,
  BadFree,
  OutOfMemory,
  TransferOverflow,
  DeviceLeak,
  Last = DeviceLeak,
};

llvm::StringRef nameOf(BugKind Kind);
llvm::SmallVector<llvm::StringRef> allKindNames();

struct StackFrame {
  uint64_t PC = 0;
  std::string Function;
  /// Line is 0 if there is no debug information.
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
  /// The file that holds the code, and the place in it.
  std::string Module;
  uint64_t Offset = 0;
};

/// "file:line:column", or failing that "(module+offset)".
std::string placeOf(const StackFrame &Frame);

/// Innermost first.
using StackTrace = std::vector<StackFrame>;

struct Report {
  /// A line of explanation, and the stack that it speaks of, if any.
  struct Note {
    std::string Text;
    StackTrace Stack;
  };

  BugKind Kind = BugKind::UnmappedAccess;
  int Device = 0;
  /// What was done, such as "READ of size 8 at 0x1000".
  std::string Action;
  /// By whom, such as "team 3 thread 232".
  std::string Actor;
  /// How often this site has done it.
  uint64_t Count = 1;
  StackTrace Stack;

  /// The variable as the source has it, if known.
  std::string Variable;
  std::vector<Note> Notes;
  /// Only what is sure to be true.
  std::string Hint;

  void note(std::string Text, StackTrace Where = {}) {
    Notes.push_back({std::move(Text), std::move(Where)});
  }

  /// The innermost frame of the user's own code; failing that, the innermost.
  const StackFrame *culprit() const;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_REPORT_H
