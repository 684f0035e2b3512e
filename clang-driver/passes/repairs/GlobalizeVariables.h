//===- GlobalizeVariables.h - Variables that workers can reach --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The part of WrapParallelRegionsPass that takes shared variables off the main
// thread's stack.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPAIRS_GLOBALIZEVARIABLES_H
#define OMPTARGET_ASAN_REPAIRS_GLOBALIZEVARIABLES_H

namespace llvm {
class Function;
} // namespace llvm

namespace omptarget_asan {

/// Flang hands some variables to an outlined function by their private address.
/// Makes that a flat one, which must be done in both before they can move.
void flattenCaptures(llvm::Function &F);

/// Moves each variable whose address escapes to where the workers can reach it.
void globalizeVariables(llvm::Function &F);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPAIRS_GLOBALIZEVARIABLES_H
