//===- KeepLocations.h - Lines for the accesses that LLVM moves -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pass that hoists an access drops its line, and one that merges two gives
// them line 0, so that a debugger does not jump about. A report needs the line
// more. No metadata outlasts those passes, so we note the lines before each of
// them runs, and put back afterwards what it has lost.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PREPARE_KEEPLOCATIONS_H
#define OMPTARGET_ASAN_PREPARE_KEEPLOCATIONS_H

#include "llvm/IR/PassInstrumentation.h"

namespace omptarget_asan {

void keepLocationsOfAccesses(llvm::PassInstrumentationCallbacks &Callbacks);

/// Stops LLVM from making one access of those that end two branches, since no
/// line would be right for it.
void keepBranchesApart();

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PREPARE_KEEPLOCATIONS_H
