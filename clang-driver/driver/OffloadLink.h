//===- OffloadLink.h - Links what offloads, whatever the flags --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Build systems give a link other flags than its objects had. Stock Clang then
// fails, or drops the device code and says nothing. We go by the inputs.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_OFFLOADLINK_H
#define OMPTARGET_ASAN_DRIVER_OFFLOADLINK_H

#include "JobEdit.h"

namespace omptarget_asan {

class Installation;

/// Whether \p Job runs clang-linker-wrapper, which links device code and then
/// runs the host's linker.
bool isOffloadLink(const clang::driver::Command &Job);
/// Whether \p Job links for the host, under that wrapper or not.
bool isHostLink(const clang::driver::Command &Job);

/// If the inputs of the host's link hold OpenMP code for AMD GPUs, makes it an
/// offload link that takes this code in, and returns it. If only shared
/// libraries may hold some, it just gets our libomptarget.
clang::driver::Command *adaptLinkToInputs(clang::driver::Compilation &C,
                                          const Installation &Files);

/// Makes the program link and find our libomptarget, ahead of any other.
void useOurLibraries(JobEdit &Link, const Installation &Files);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_OFFLOADLINK_H
