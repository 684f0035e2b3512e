//===- Names.cpp - Fortran's files and symbols ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace omptarget_asan;

bool fortran::isSourceFile(StringRef Path) {
  return is_contained({".f", ".for", ".fpp", ".ftn", ".f77", ".f90", ".f95",
                       ".f03", ".f08", ".f18"},
                      sys::path::extension(Path).lower());
}

StringRef fortran::demangle(StringRef Symbol, StringRef File) {
  if (Symbol == MainProgramSymbol)
    return "main program";
  // Names are in lower case, and each follows a capital that gives its kind.
  if (Symbol.starts_with("_Q"))
    return Symbol.substr(Symbol.find_last_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") + 1);
  return isSourceFile(File) && Symbol.consume_back("_") ? Symbol : "";
}
