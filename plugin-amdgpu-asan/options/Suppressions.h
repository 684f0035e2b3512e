//===- Suppressions.h - Reports that the user has waived --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_OPTIONS_SUPPRESSIONS_H
#define OMPTARGET_ASAN_OPTIONS_SUPPRESSIONS_H

#include "report/Report.h"
#include "llvm/Support/GlobPattern.h"
#include <list>

namespace omptarget_asan {

class Suppressions {
public:
  static constexpr size_t MaxFileSize = 1 << 20;

  struct Rule {
    /// "kind", "function", "file", "variable", or the name of a kind.
    std::string Type;
    std::string Text;
    /// Refers to Text. Absent if that is no glob, as operator[] is not.
    std::optional<llvm::GlobPattern> Glob;
    uint64_t NumUses = 0;
  };

  static llvm::Expected<Suppressions> load(llvm::StringRef Path);
  /// An error begins with the number of the bad line.
  static llvm::Expected<Suppressions> parse(llvm::StringRef Contents);

  Suppressions() = default;
  Suppressions(Suppressions &&) = default;
  Suppressions &operator=(Suppressions &&) = default;

  /// Counts a use of the first rule that matches.
  bool suppress(const Report &R);

  const std::list<Rule> &rules() const { return Rules; }

private:
  llvm::Error addRule(llvm::StringRef Line);

  std::list<Rule> Rules;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_OPTIONS_SUPPRESSIONS_H
