//===- PadGlobals.h - Redzones for global variables -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAYOUT_PADGLOBALS_H
#define OMPTARGET_ASAN_LAYOUT_PADGLOBALS_H

#include "llvm/IR/Module.h"

namespace omptarget_asan {

/// Puts redzones around the program's global variables, and returns an
/// abi::ImageInfo::Global for each.
llvm::SmallVector<llvm::Constant *> padGlobals(llvm::Module &M);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAYOUT_PADGLOBALS_H
