//===- Differences.h - What only the patch for 22 calls ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LIBOMPTARGET_LLVM22_DIFFERENCES_H
#define OMPTARGET_ASAN_LIBOMPTARGET_LLVM22_DIFFERENCES_H

namespace omptarget_asan::seam {

/// The libomp that is loaded. OMPT tools are reached through it, and it need
/// not lie beside libLLVM, where libomptarget would look.
const char *pathOfLibomp();

} // namespace omptarget_asan::seam

#endif // OMPTARGET_ASAN_LIBOMPTARGET_LLVM22_DIFFERENCES_H
