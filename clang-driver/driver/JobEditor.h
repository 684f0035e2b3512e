//===- JobEditor.h - Edits the stock compilation's jobs ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_JOBEDITOR_H
#define OMPTARGET_ASAN_DRIVER_JOBEDITOR_H

namespace clang::driver {
class Compilation;
} // namespace clang::driver

namespace omptarget_asan {

struct Flags;
class Installation;

/// Attaches our passes and libraries to the AMDGPU jobs of the external mode,
/// and leaves all others as they are.
void editJobs(clang::driver::Compilation &C, const Flags &F,
              const Installation &Files);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_JOBEDITOR_H
