//===- Installation.h - Where our files are ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_INSTALLATION_H
#define OMPTARGET_ASAN_DRIVER_INSTALLATION_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace omptarget_asan {

/// The files that the driver hands to its jobs, found from its own path so that
/// the tree can be moved.
class Installation {
public:
  explicit Installation(const char *Argv0);

  /// The Clang whose libraries we use, and which runs the jobs.
  static llvm::StringRef stockClang();
  /// It need not be installed.
  static llvm::StringRef stockFlang();
  /// The folder of their OpenMP runtimes.
  static llvm::StringRef stockLibraryDir();

  /// The folder of our libomptarget.
  llvm::StringRef libraryDir() const { return LibraryDir; }
  std::string includeDir() const { return LibraryDir + "/include"; }
  /// Its libomptarget.so has only the symbols, and is quicker to link against.
  std::string stubDir() const { return LibraryDir + "/stubs"; }
  /// What we build of OpenMP for LLVM 22, in include/ and lib/.
  std::string openMPDir() const { return LibraryDir + "/openmp"; }
  std::string passPlugin() const { return LibraryDir + "/passes.so"; }
  std::string hookBitcode() const { return LibraryDir + "/devicertl.bc"; }

  /// The ROCm device libraries: the machine's if LLVM can read them, else ours.
  /// None if the command line has \p NamedROCm, and that has no libraries.
  std::optional<std::string> deviceLibraryDir(llvm::StringRef NamedROCm) const;

private:
  std::string LibraryDir;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_INSTALLATION_H
