//===- HostBoundary.h - Where host code meets unchecked code ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Unchecked code may write the very value that a stale copy already holds,
// which no comparison would show. So the plugin is told what such code is
// given, and when it calls back.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_DATA_HOSTBOUNDARY_H
#define OMPTARGET_ASAN_PASSES_DATA_HOSTBOUNDARY_H

#include "HostWatch.h"

namespace llvm {
class TargetLibraryInfo;
} // namespace llvm

namespace omptarget_asan::data {

/// Tells the plugin what \p Call may read or write unseen.
void watchCall(llvm::CallBase &Call, const HostWatch &Watch,
               const llvm::TargetLibraryInfo &Library);

/// Lets others tell that \p F is checked, and has it say who calls it.
void watchEntry(llvm::Function &F, const HostWatch &Watch);

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_PASSES_DATA_HOSTBOUNDARY_H
