//===- Suppressions.h - Reports that the user leaves out --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_SUPPRESSIONS_H
#define OMPTARGET_ASAN_REPORT_SUPPRESSIONS_H

#include "options/NamePattern.h"
#include "report/Report.h"
#include <vector>

namespace omptarget_asan {

class Suppressions {
public:
  static constexpr size_t MaxFileSize = 1 << 20;

  struct Rule {
    /// "kind", "function", "file", "variable", or the name of a kind.
    std::string Type;
    /// The first is without any comment.
    llvm::SmallVector<NamePattern, 1> Patterns;
    uint64_t NumUses = 0;
  };

  static llvm::Expected<Suppressions> load(llvm::StringRef Path);
  /// An error begins with the number of the bad line.
  static llvm::Expected<Suppressions> parse(llvm::StringRef Contents);

  /// Counts a use of the first rule that matches.
  bool suppress(const Report &R);

  const std::vector<Rule> &rules() const { return Rules; }

private:
  llvm::Error addRule(llvm::StringRef Line);

  std::vector<Rule> Rules;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_SUPPRESSIONS_H
