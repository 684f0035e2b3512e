//===- Captures.h - Variables that regions only read ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_RACES_CAPTURES_H
#define OMPTARGET_ASAN_PASSES_RACES_CAPTURES_H

#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class Instruction;
class Module;
} // namespace llvm

namespace omptarget_asan::races {

/// Those team-shared variables that no parallel region writes, with their loads
/// and stores. Forks and joins order them all.
llvm::SmallPtrSet<const llvm::Instruction *, 16>
findOrderedCaptures(llvm::Module &M);

} // namespace omptarget_asan::races

#endif // OMPTARGET_ASAN_PASSES_RACES_CAPTURES_H
