//===- Redzones.h - The size of a redzone -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LAYOUT_REDZONES_H
#define OMPTARGET_ASAN_LAYOUT_REDZONES_H

#include "llvm/Support/MathExtras.h"
#include <algorithm>

namespace omptarget_asan {

/// The redzone to leave beside a variable where memory is scarce.
inline uint64_t narrowRedzoneFor(uint64_t Size) {
  return std::clamp<uint64_t>(llvm::alignTo(Size, 16), 16, 256);
}

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LAYOUT_REDZONES_H
