//===- KeepLocations.h - Lines for the accesses that LLVM moves -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pass that hoists an access drops its line, and one that merges two gives
// them line 0, so that a debugger does not jump about. A report needs the line
// more. No metadata outlasts those passes, so we note the lines before each of
// them runs, and put back afterwards what it has lost. No line is right for one
// access that stands for those of two branches, so such merges are prevented.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PREPARE_KEEPLOCATIONS_H
#define OMPTARGET_ASAN_PREPARE_KEEPLOCATIONS_H

#include "llvm/IR/PassInstrumentation.h"

namespace omptarget_asan {

void keepLocationsOfAccesses(llvm::PassInstrumentationCallbacks &Callbacks);

/// Keeps SimplifyCFG from merging the accesses that end two branches.
void keepBranchesApart();

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PREPARE_KEEPLOCATIONS_H
