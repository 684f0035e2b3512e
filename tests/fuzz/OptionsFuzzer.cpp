//===- OptionsFuzzer.cpp - Any text as LIBOMPTARGET_ASAN ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "options/Options.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  llvm::consumeError(omptarget_asan::Options::parse({Data, Size}).takeError());
  return 0;
}
