//===- Traps.h - Traps that know their cause --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A trap tells the host nothing but that it happened. So each is marked with
// its cause while that is still known, and at the end of the link it gives way
// to a hook that reports first. A failed assert has printed its own message.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_TRAPS_TRAPS_H
#define OMPTARGET_ASAN_TRAPS_TRAPS_H

#include "omptarget-asan/Queue.h"
#include "llvm/IR/IRBuilder.h"

namespace omptarget_asan {

/// Emits a trap that keeps its cause and its line through optimization.
void createTrap(llvm::IRBuilderBase &B, abi::TrapCause Cause);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_TRAPS_TRAPS_H
