//===- LeakRoots.h - Where the HSA runtime keeps pointers -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_LIBOMPTARGET_LEAKROOTS_H
#define OMPTARGET_ASAN_LIBOMPTARGET_LEAKROOTS_H

namespace omptarget_asan {

/// HIP never shuts the runtime down, and the runtime keeps the only pointers to
/// some of its objects in the host memory that it gives to GPUs. This has
/// LeakSanitizer search that memory too.
void exposeRuntimeMemoryToLeakCheck();

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_LIBOMPTARGET_LEAKROOTS_H
