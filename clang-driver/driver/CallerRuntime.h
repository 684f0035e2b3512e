//===- CallerRuntime.h - The hook bitcode that a caller names ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_CALLERRUNTIME_H
#define OMPTARGET_ASAN_DRIVER_CALLERRUNTIME_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace omptarget_asan {

/// Which of the optional hooks a runtime defines.
struct CallerRuntime {
  bool HasInit = false;
  bool RegistersGlobals = false;
  bool UnregistersGlobals = false;

  /// Diagnoses a file that no job could use, once for all of them.
  static std::optional<CallerRuntime> read(llvm::StringRef Path,
                                           clang::DiagnosticsEngine &Diags);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_CALLERRUNTIME_H
