//===- KernelField.h - A pointer that a kernel loads ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_KERNELFIELD_H
#define OMPTARGET_ASAN_PROGRAM_KERNELFIELD_H

#include "omptarget-asan/Field.h"

namespace omptarget_asan {

struct KernelField {
  abi::Field Place;
  /// The device's address of the variable that it is in, or 0.
  uint64_t Variable = 0;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PROGRAM_KERNELFIELD_H
