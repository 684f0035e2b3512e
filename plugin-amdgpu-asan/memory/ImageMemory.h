//===- ImageMemory.h - The memory of a loaded image -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_MEMORY_IMAGEMEMORY_H
#define OMPTARGET_ASAN_MEMORY_IMAGEMEMORY_H

#include "memory/AllocationMap.h"
#include "omptarget-asan/Image.h"

namespace omptarget_asan {

class Image;

/// Enters all of \p I, which is loaded on \p D: its padded \p Globals with
/// their bounds, and whatever else it holds, such as strings and vtables,
/// without.
void addImageMemory(AllocationMap &Map, Device &D, const Image &I,
                    llvm::ArrayRef<abi::ImageInfo::Global> Globals);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_MEMORY_IMAGEMEMORY_H
