//===- Architecture.cpp - The GPU of this test program --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef ARCH
#error "The build names an architecture"
#endif

namespace amdgpusim {
extern const char *const ArchUnderTest = ARCH;
} // namespace amdgpusim
