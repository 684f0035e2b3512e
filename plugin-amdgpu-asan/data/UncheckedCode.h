//===- UncheckedCode.h - What unchecked host code may reach -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DATA_UNCHECKEDCODE_H
#define OMPTARGET_ASAN_DATA_UNCHECKEDCODE_H

#include "data/HostWatch.h"

namespace omptarget_asan::data {

/// Whether the function that \p ReturnAddress lies in may write the program's
/// data unseen. The runtimes that start threads and regions do not.
/// \p Waiting, unless it is 0, lies in a function that has called unchecked
/// code. If that ends with a call, the function seems to be the caller.
bool isUncheckedCaller(uint64_t ReturnAddress, uint64_t Waiting);

/// Empty unless \p Pointer points into a live block of the heap.
Range findBlock(uint64_t Pointer);

/// The bytes from \p Pointer to the end of its object, as far as any are
/// tracked.
Range findRestOfObject(uint64_t Pointer, const HostWatch &Watch);

/// What may be pointers in the object at \p Pointer, if it is small, as a
/// library's handle for a vector is.
llvm::SmallVector<uint64_t> findPointersIn(uint64_t Pointer);

/// Has \p Forget called with each block of the heap, just before it is freed.
void observeFrees(void (*Forget)(Range));

} // namespace omptarget_asan::data

#endif // OMPTARGET_ASAN_DATA_UNCHECKEDCODE_H
