//===- KeepBadIndices.h - No proof from an access ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_PREPARE_KEEPBADINDICES_H
#define OMPTARGET_ASAN_PASSES_PREPARE_KEEPBADINDICES_H

#include "llvm/IR/PassInstrumentation.h"

namespace omptarget_asan {

/// From an access to a variable, ConstraintElimination concludes that its index
/// is in bounds, and may delete the exit of the loop that overruns it. This
/// withholds the flag that it needs for that.
void keepBadIndices(llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_PREPARE_KEEPBADINDICES_H
