//===- CommandLine.h - What Clang's driver is given -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_COMMANDLINE_H
#define OMPTARGET_ASAN_DRIVER_COMMANDLINE_H

#include "Flags.h"
#include "Flang.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang::driver {
struct ParsedClangName;
} // namespace clang::driver

namespace omptarget_asan {

class Installation;

/// The user's arguments, divided between us and Clang.
struct CommandLine {
  Flags Ours;
  bool IsFlang = false;
  FlangSanitizers ForFlang;
  bool ChoosesOpenMPVersion = false;
  /// Whether they ask for device code that we would check.
  bool IsExternalMode = false;
  /// Without the program's name.
  llvm::SmallVector<const char *> ClangArgs;
  /// Its configuration files hold none of our flags.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> ClangFiles;
};

/// \p Args has no program name and no response files.
CommandLine divideCommandLine(const clang::driver::ParsedClangName &Name,
                              llvm::ArrayRef<const char *> Args,
                              const Installation &Files,
                              llvm::BumpPtrAllocator &Allocator,
                              clang::DiagnosticsEngine &Diags);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_COMMANDLINE_H
