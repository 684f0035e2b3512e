//===- Flags.h - The flags that we add to Clang's ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_FLAGS_H
#define OMPTARGET_ASAN_DRIVER_FLAGS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace omptarget_asan {

/// The last value of each flag, or empty.
struct Flags {
  llvm::StringRef Runtime;
  llvm::StringRef RuntimeLib;
  llvm::StringRef LDS;
  llvm::StringRef Checks;

  bool asksForStock() const { return Runtime == "stock"; }
  /// OpenMP has the external mode without asking.
  bool asksForExternal() const {
    return Runtime == "external" || !RuntimeLib.empty();
  }

  /// \p Family is "data" or "races".
  bool asksFor(llvm::StringRef Family) const;

  /// Returns whether \p Arg is one of our flags. If so, it must outlive this.
  bool parse(llvm::StringRef Arg, clang::DiagnosticsEngine &Diags);
  void diagnoseConflicts(clang::DiagnosticsEngine &Diags) const;

  static void printHelp(llvm::raw_ostream &OS);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_FLAGS_H
