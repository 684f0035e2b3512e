//===- Transfer.h - Carries bad bytes along with a copy ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// If host and device shared one memory, a copy between the two sides of a
// mapping would do nothing. So it is no write, and it makes its destination as
// stale or uninitialized as its source. Any other copy does the same, and makes
// no third copy stale.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DATA_TRANSFER_H
#define OMPTARGET_ASAN_DATA_TRANSFER_H

#include "data/Coherence.h"

namespace omptarget_asan::data {

struct CopyEnd {
  uint64_t Address;
  bool IsOnDevice;
  /// What holds it on a device; null for memory that we do not follow.
  Buffer *Storage = nullptr;
};

/// Has \p Copy do the copying, which must not wait for a kernel. Returns what
/// that returns: whether it has succeeded.
bool transfer(Coherence &Copies, const CopyEnd &From, const CopyEnd &To,
              uint64_t Size, llvm::function_ref<Directive()> Current,
              llvm::function_ref<bool()> Copy);

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DATA_TRANSFER_H
