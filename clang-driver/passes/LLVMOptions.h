//===- LLVMOptions.h - Sets LLVM's own options ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PASSES_LLVMOPTIONS_H
#define OMPTARGET_ASAN_PASSES_LLVMOPTIONS_H

#include "llvm/Support/CommandLine.h"

namespace omptarget_asan {

/// Sets an option of LLVM's for which no attribute stands, unless the user has.
inline void setLLVMOption(llvm::StringRef Name, llvm::StringRef Value) {
  llvm::cl::Option *Option = llvm::cl::getRegisteredOptions().lookup(Name);
  assert(Option && "LLVM no longer has this option");
  if (Option && !Option->getNumOccurrences())
    Option->addOccurrence(0, Name, Value);
}

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_PASSES_LLVMOPTIONS_H
