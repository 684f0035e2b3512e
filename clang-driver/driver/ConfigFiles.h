//===- ConfigFiles.h - Reads Clang's configuration files --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang reads them in the middle of building a compilation, and fails on flags
// that it does not know. So we read them first, and show it edited copies.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_CONFIGFILES_H
#define OMPTARGET_ASAN_DRIVER_CONFIGFILES_H

#include "llvm/Support/Allocator.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace clang::driver {
struct ParsedClangName;
} // namespace clang::driver

namespace llvm::opt {
class ArgList;
} // namespace llvm::opt

namespace omptarget_asan {

struct ConfigFile {
  std::string Path;
  /// With those of the files that it includes.
  llvm::SmallVector<const char *> Args;
};

/// The files that Clang reads for \p Args, in its order. Those that cannot be
/// read are left for it to diagnose.
llvm::SmallVector<ConfigFile, 2>
readConfigFiles(const clang::driver::ParsedClangName &Name,
                const llvm::opt::ArgList &Args,
                llvm::BumpPtrAllocator &Allocator);

/// The real file system, except that \p Files hold the given arguments.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
overlayConfigFiles(llvm::ArrayRef<ConfigFile> Files);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_CONFIGFILES_H
