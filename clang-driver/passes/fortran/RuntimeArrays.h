//===- RuntimeArrays.h - What Flang's runtime uses --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Array assignment, I/O and many intrinsics run in Flang's runtime, which has
// no checks, and is given a descriptor in place of each array.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_FORTRAN_RUNTIMEARRAYS_H
#define OMPTARGET_ASAN_PASSES_FORTRAN_RUNTIMEARRAYS_H

#include "omptarget-asan/Descriptor.h"
#include "llvm/IR/InstrTypes.h"

namespace omptarget_asan::fortran {

struct RuntimeArray {
  llvm::Value *Descriptor;
  abi::ArrayUse Use;
};

/// The arrays of which \p Call uses every element, those that it reads first.
/// None unless it calls a routine of Flang's runtime that is known to.
llvm::SmallVector<RuntimeArray, 3> arraysUsedBy(const llvm::CallBase &Call);

} // namespace omptarget_asan::fortran

#endif // OMPTARGET_ASAN_PASSES_FORTRAN_RUNTIMEARRAYS_H
