//===- asan_interface.h - ASan's header, for kernels too --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_INCLUDE_SANITIZER_ASAN_INTERFACE_H
#define OMPTARGET_ASAN_INCLUDE_SANITIZER_ASAN_INTERFACE_H

// In OpenMP device code Clang 22 has declared these already, with other types
// than ASan's header gives them. So they get second names for the same symbols.
#if defined(_OPENMP) && defined(__AMDGCN__) && !defined(__HIP__)

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void __ompx_asan_poison(const volatile void *,
                        size_t) __asm__("__asan_poison_memory_region");
void __ompx_asan_unpoison(const volatile void *,
                          size_t) __asm__("__asan_unpoison_memory_region");
int __ompx_asan_is_poisoned(const volatile void *) __asm__(
    "__asan_address_is_poisoned");

#ifdef __cplusplus
}
#endif

#define __asan_poison_memory_region __ompx_asan_poison
#define __asan_unpoison_memory_region __ompx_asan_unpoison
#define __asan_address_is_poisoned __ompx_asan_is_poisoned

#endif

#if __has_include_next(<sanitizer/asan_interface.h>)
#include_next <sanitizer/asan_interface.h>
#endif

#endif // OMPTARGET_ASAN_INCLUDE_SANITIZER_ASAN_INTERFACE_H
