//===- UnprovenAccesses.h - What needs a bounds check -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_UNPROVENACCESSES_H
#define OMPTARGET_ASAN_BOUNDS_UNPROVENACCESSES_H

#include "Accesses.h"

namespace omptarget_asan {

/// Whether the bounds checks of \p F may be elided, merged and hoisted.
bool optimizesChecksOf(const llvm::Function &F);

/// The accesses of \p F that may be out of bounds, in program order.
llvm::SmallVector<Access> findUnprovenAccesses(llvm::Function &F);

/// Spares all accesses of \p I their bounds checks, and no other checks.
void markInBounds(const Access &A);
bool isMarkedInBounds(const Access &A);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_UNPROVENACCESSES_H
