//===- KeepSmallArrays.h - Leave them fit for registers ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A plain build moves a small array to registers early. Ours stays in memory
// until it is checked, and could not leave it once a loop over it had become a
// memset or had been vectorized. The target makes a loop of a memset anyway.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_PREPARE_KEEPSMALLARRAYS_H
#define OMPTARGET_ASAN_PASSES_PREPARE_KEEPSMALLARRAYS_H

#include "llvm/IR/PassInstrumentation.h"

namespace omptarget_asan {

void keepSmallArrays(llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_PREPARE_KEEPSMALLARRAYS_H
