//===- Event.h - Where the host did something -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_EVENT_H
#define OMPTARGET_ASAN_PROGRAM_EVENT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace omptarget_asan {

/// A copy of \p Text that lasts, even if its library is unloaded.
llvm::StringRef intern(llvm::StringRef Text);

struct SourceLocation {
  llvm::StringRef File;
  unsigned Line = 0;
  unsigned Column = 0;

  /// Reads Clang's ";file;function;line;column;;".
  static SourceLocation ofDirective(llvm::StringRef Text);

  explicit operator bool() const { return Line; }
  bool isFortran() const;
  std::string str() const;
};

/// Reads Clang's ";expression;file;line;column;;". Empty if it has no name.
llvm::StringRef nameOfListItem(const void *Text);

/// An OpenMP directive or a call, and the stack of the thread that made it.
class Event {
public:
  static Event capture(SourceLocation Directive = {});
  static Event fromStack(llvm::ArrayRef<void *> ReturnAddresses,
                         unsigned Thread);

  explicit operator bool() const { return !Stack.empty(); }
  const SourceLocation &directive() const { return Directive; }
  /// 0 is the main thread; others are numbered as we meet them.
  unsigned thread() const { return Thread; }
  llvm::SmallVector<uint64_t> returnAddresses() const;

private:
  SourceLocation Directive;
  /// The interned bytes of the return addresses.
  llvm::StringRef Stack;
  unsigned Thread = 0;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PROGRAM_EVENT_H
