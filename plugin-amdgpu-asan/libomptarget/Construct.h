//===- Construct.h - What a host thread is doing ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LIBOMPTARGET_CONSTRUCT_H
#define OMPTARGET_ASAN_LIBOMPTARGET_CONSTRUCT_H

#include "program/TargetRegion.h"

namespace omptarget_asan {

/// A directive, or a call of an OpenMP routine, that is under way.
struct Construct {
  /// The calling thread's, or null.
  static Construct *current();

  /// Captured once, and only if it is needed.
  const Event &event() {
    if (!Where)
      Where = Event::capture(Directive);
    return Where;
  }

  SourceLocation Directive;
  Event Where;
  /// The item that it is working on.
  llvm::StringRef Item;
  llvm::StringRef MapType;
  /// Those that a target region has gathered so far, without their values.
  llvm::SmallVector<KernelArgument> Arguments;
};

/// Whether the program requires unified shared memory.
bool sharesHostMemory();

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LIBOMPTARGET_CONSTRUCT_H
