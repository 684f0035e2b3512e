//===- omptarget-asan.h - The sanitizer's routines --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_INCLUDE_OMPTARGET_ASAN_H
#define OMPTARGET_ASAN_INCLUDE_OMPTARGET_ASAN_H

#include <stddef.h>
// __asan_poison_memory_region and its inverse also work on device memory, from
// the host and from kernels.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// Lets kernels use device memory that OpenMP did not allocate. Call it on the
/// host, before the launch. Kernel arguments and associated pointers are
/// recognized without it; it is for pointers that a kernel reads from memory.
void ompx_asan_register_memory(const void *Pointer, size_t Size);

/// Undoes that. Returns 0, or -1 if no registered memory begins at \p Pointer.
int ompx_asan_unregister_memory(const void *Pointer);

#ifdef __cplusplus
}
#endif

#endif // OMPTARGET_ASAN_INCLUDE_OMPTARGET_ASAN_H
