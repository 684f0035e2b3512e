//===- stdio.h - The standard streams on the device -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A target region would otherwise capture the host's pointers, which tell the
// device nothing. Clang 22 has such a wrapper of its own.
//
//===----------------------------------------------------------------------===//

#include_next <stdio.h>

#if !defined(OMPTARGET_ASAN_STDIO_H) && defined(_OPENMP) &&                    \
    !defined(__HIP__) && !defined(__CUDA__)
#define OMPTARGET_ASAN_STDIO_H
#pragma omp declare target(stdout, stderr)
#endif
