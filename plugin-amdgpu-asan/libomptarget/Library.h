//===- Library.h - What a library registers ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LIBOMPTARGET_LIBRARY_H
#define OMPTARGET_ASAN_LIBOMPTARGET_LIBRARY_H

#include "Shared/APITypes.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace omptarget_asan {

inline llvm::StringRef bytesOf(const __tgt_device_image &Image) {
  const auto *Begin = static_cast<const char *>(Image.ImageStart);
  return {Begin, size_t(static_cast<const char *>(Image.ImageEnd) - Begin)};
}

/// A `declare target` variable.
struct HostVariable {
  void *Address;
  const char *Name;
};

/// Each version of LLVM has its own; see Differences.cpp.
llvm::SmallVector<HostVariable> variablesOf(const __tgt_bin_desc &Library);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LIBOMPTARGET_LIBRARY_H
