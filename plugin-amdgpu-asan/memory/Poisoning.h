//===- Poisoning.h - Poison, from the host's side ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MEMORY_POISONING_H
#define OMPTARGET_ASAN_MEMORY_POISONING_H

#include "memory/AllocationMap.h"

namespace omptarget_asan {

/// Gives \p A its poison bytes, if it is the user's and has none yet.
llvm::Error makePoisonable(AllocationMap &Map, Allocation &A);

/// Poisons or unpoisons the part of \p Bytes that lies in \p A.
llvm::Error setPoison(AllocationMap &Map, Allocation &A, Range Bytes,
                      bool Poison);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MEMORY_POISONING_H
