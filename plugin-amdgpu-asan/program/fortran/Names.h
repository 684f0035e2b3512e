//===- Names.h - Fortran's files and symbols --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_PROGRAM_FORTRAN_NAMES_H
#define OMPTARGET_ASAN_PROGRAM_FORTRAN_NAMES_H

#include "llvm/ADT/StringRef.h"

namespace omptarget_asan::fortran {

constexpr llvm::StringLiteral MainProgramSymbol = "_QQmain";

/// By its extension, as Flang's driver tells.
bool isSourceFile(llvm::StringRef Path);

/// The name that the source has for a procedure or a variable, such as "step"
/// for "_QMsolverPstep". \p File, where it is defined or used, tells whether
/// "step_" is Fortran's. Empty if Flang has not made \p Symbol.
llvm::StringRef demangle(llvm::StringRef Symbol, llvm::StringRef File);

} // namespace omptarget_asan::fortran

#endif // OMPTARGET_ASAN_PROGRAM_FORTRAN_NAMES_H
