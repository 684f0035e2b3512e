//===- StackTrace.h - A symbolized stack ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_STACKTRACE_H
#define OMPTARGET_ASAN_REPORT_STACKTRACE_H

#include <cstdint>
#include <string>
#include <vector>

namespace omptarget_asan {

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
  /// File from the root, if the Symbolizer was asked to find that.
  std::string FullPath = {};
};

/// Innermost first.
using StackTrace = std::vector<StackFrame>;

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_STACKTRACE_H
