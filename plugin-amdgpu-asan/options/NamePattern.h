//===- NamePattern.h - A glob over names in the source ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_OPTIONS_NAMEPATTERN_H
#define OMPTARGET_ASAN_OPTIONS_NAMEPATTERN_H

#include "llvm/Support/GlobPattern.h"
#include <memory>

namespace omptarget_asan {

/// It must match a whole name. Its text also matches itself, since names such
/// as x[0:n] and operator[] look like globs.
class NamePattern {
public:
  enum class Braces { Literal, Alternatives };
  static llvm::Expected<NamePattern> create(llvm::StringRef Text,
                                            Braces Meaning = Braces::Literal);

  llvm::StringRef text() const { return *Text; }

  bool matches(llvm::StringRef Name) const;
  /// With or without its scope, its parameters and its template's.
  bool matchesFunction(llvm::StringRef Demangled) const;
  /// With or without its folders.
  bool matchesFile(llvm::StringRef Path) const;

private:
  bool matchesTail(llvm::StringRef Name, llvm::StringRef Separator) const;

  /// Glob refers to it.
  std::shared_ptr<const std::string> Text;
  std::optional<llvm::GlobPattern> Glob;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_OPTIONS_NAMEPATTERN_H
