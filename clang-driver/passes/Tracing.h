//===- Tracing.h - Statistics and debug output ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A release build of LLVM has no -debug-only, and its -stats prints nothing. So
// the passes count with ALWAYS_ENABLED_STATISTIC and trace with ASAN_TRACE, and
// options of our own turn those on.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_TRACING_H
#define OMPTARGET_ASAN_PASSES_TRACING_H

#include "llvm/ADT/Statistic.h"
#include "llvm/Support/raw_ostream.h"

/// Prints a line for the file's DEBUG_TYPE, as in ASAN_TRACE("of " << *Value).
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a chain of <<.
#define ASAN_TRACE(ITEMS)                                                      \
  do {                                                                         \
    if (omptarget_asan::isTraced(DEBUG_TYPE))                                  \
      llvm::errs() << DEBUG_TYPE ": " << ITEMS << '\n';                        \
  } while (false)
// NOLINTEND(bugprone-macro-parentheses)

namespace omptarget_asan {

/// Whether -omptarget-asan-debug names the pass \p Type.
bool isTraced(llvm::StringRef Type);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_TRACING_H
