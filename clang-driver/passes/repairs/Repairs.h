//===- Repairs.h - Which repairs run ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_REPAIRS_REPAIRS_H
#define OMPTARGET_ASAN_PASSES_REPAIRS_REPAIRS_H

namespace omptarget_asan {

enum class Repair {
#define REPAIR(NAME, ...) NAME,
#include "Repairs.def"
};

/// Whether this LLVM has the fault, and the user has not asked to see it.
bool needs(Repair R);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_REPAIRS_REPAIRS_H
