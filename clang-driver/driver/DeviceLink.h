//===- DeviceLink.h - Steers the link of device code ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each function edits a job of clang-linker-wrapper, whose options differ
// between LLVM's versions. The definitions are in llvm19/ and llvm22/.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_DEVICELINK_H
#define OMPTARGET_ASAN_DRIVER_DEVICELINK_H

#include "JobEdit.h"
#include <set>

namespace omptarget_asan {

class Installation;

namespace device_link {

constexpr llvm::StringLiteral Triple = "amdgcn-amd-amdhsa";

/// \p Level is as in "O1".
void setLevel(JobEdit &Link, llvm::StringRef Level);
bool isUnoptimized(JobEdit &Link);

/// Runs our passes, with their \p Options.
void loadPasses(JobEdit &Link, const Installation &Files,
                llvm::ArrayRef<std::string> Options);

/// Adds the device runtimes of OpenMP and Fortran, unless the link has them.
void addRuntime(JobEdit &Link, const Installation &Files);

/// Has the code for \p Archs taken from archives. The wrapper does so by itself
/// only for GPUs that some object has code for.
void askForArchs(clang::driver::Compilation &C, JobEdit &Link,
                 const std::set<std::string> &Archs);

} // namespace device_link

/// Lets any of OpenMP's jobs find what we have built in place of LLVM's
/// packages.
void supplyOpenMP(clang::driver::Compilation &C, const Installation &Files);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_DEVICELINK_H
