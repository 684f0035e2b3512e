//===- LowerLDSToGlobal.h - LDS in global memory ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAYOUT_LOWERLDSTOGLOBAL_H
#define OMPTARGET_ASAN_LAYOUT_LOWERLDSTOGLOBAL_H

namespace llvm {
class Module;
} // namespace llvm

namespace omptarget_asan {

/// Makes every LDS pointer an offset into the team's block of global memory,
/// which the plugin provides at launch. \p M must have no LDS variables left.
void lowerLDSToGlobal(llvm::Module &M);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAYOUT_LOWERLDSTOGLOBAL_H
