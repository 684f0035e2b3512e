//===- IndexedBytes.h - Addresses that have a window ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The host knows a kernel's arguments, and can guess its fields. So it can tell
// which indices keep an access through one of those in bounds; see Window.h.
//
// An index that is in its window also gives an offset that fits 32 bits. A GPU
// adds such a one to a scalar base by itself, where a 64-bit address takes up
// to five instructions. That pays for the test.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_BOUNDS_INDEXEDBYTES_H
#define OMPTARGET_ASAN_BOUNDS_INDEXEDBYTES_H

#include "llvm/IR/IRBuilder.h"
#include <optional>

namespace omptarget_asan {

/// The bytes from Begin to End, counted from Base + Index * Stride.
struct IndexedBytes {
  /// Those that lie from \p Begin to \p End counted from \p Pointer, if that
  /// is derived from an argument or a field, with at most one index.
  static std::optional<IndexedBytes> match(llvm::Value *Pointer, int64_t Begin,
                                           int64_t End);

  /// Null if the base is a field.
  llvm::Argument *argument() const {
    return llvm::dyn_cast<llvm::Argument>(Base->stripPointerCasts());
  }

  /// Emits a pointer to the first byte, which is right only where the index is
  /// known to be in its window.
  llvm::Value *createNarrowPointer(llvm::IRBuilderBase &B) const;

  llvm::Value *Base;
  /// Null if there is none.
  llvm::Value *Index;
  uint32_t Stride;
  int32_t Begin;
  int32_t End;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_BOUNDS_INDEXEDBYTES_H
