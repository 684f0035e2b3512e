//===- Flags.h - The flags that we add to Clang's ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_FLAGS_H
#define OMPTARGET_ASAN_DRIVER_FLAGS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace omptarget_asan {

struct Flags {
  /// The value of -fsanitize-address-gpu-lds=, or empty.
  llvm::StringRef LDS;
};

/// Removes our flags from \p Args, which Clang would not accept with them.
Flags extractFlags(llvm::SmallVectorImpl<const char *> &Args,
                   clang::DiagnosticsEngine &Diags);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_FLAGS_H
