//===- Flang.h - Sanitizer flags for Flang ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flang knows no sanitizer. So its jobs are first given Clang's arguments, are
// then edited as Clang's are, and at last get what Flang understands instead.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_FLANG_H
#define OMPTARGET_ASAN_DRIVER_FLANG_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Option/ArgList.h"

namespace clang::driver {
class Command;
class Compilation;
} // namespace clang::driver

namespace omptarget_asan {

class Installation;

/// Clang's sanitizer flags, as they apply to each side of a Fortran program.
class FlangSanitizers {
public:
  /// Takes them out of \p Args, whose parse is \p Parsed.
  void extract(llvm::SmallVectorImpl<const char *> &Args,
               const llvm::opt::InputArgList &Parsed);

  bool empty() const { return Host.empty() && Device.empty(); }

  /// Gives Flang's jobs the arguments that Clang's would have.
  void addTo(clang::driver::Compilation &C) const;

private:
  llvm::SmallVector<const char *> Host, Device;
};

bool runsFlang(const clang::driver::Command &Job);
/// Whether \p Job compiles Fortran, and not the IR that an earlier job made.
bool isFortranCompile(const clang::driver::Command &Job);

/// Turns Clang's arguments in Flang's jobs into requests to our passes.
void respellForFlang(clang::driver::Compilation &C, const Installation &Files);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_FLANG_H
