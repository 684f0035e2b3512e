//===- LinkInputs.h - The device code that a link is given ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_LINKINPUTS_H
#define OMPTARGET_ASAN_DRIVER_LINKINPUTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <set>
#include <string>

namespace omptarget_asan {

/// The OpenMP code for AMD GPUs in a link's inputs.
struct LinkInputs {
  bool ObjectsHoldDeviceCode = false;
  /// The GPUs that static archives hold code for.
  std::set<std::string> ArchiveArchs;
  /// Theirs is linked already, but needs a libomptarget.
  bool SharedLibrariesOffload = false;
  bool CallFortranRuntime = false;
  /// The files that this LLVM cannot link, and the major version of theirs.
  std::map<std::string, unsigned> OfOtherLLVM;

  bool holdDeviceCode() const {
    return ObjectsHoldDeviceCode || !ArchiveArchs.empty();
  }

  /// Files that cannot be read are left for the linker to diagnose.
  static LinkInputs read(llvm::ArrayRef<const char *> LinkerArgs);
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_LINKINPUTS_H
