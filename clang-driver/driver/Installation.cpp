//===- Installation.cpp - Where our files are -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Installation.h"
#include "Producer.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <climits>

using namespace llvm;
using namespace omptarget_asan;

static constexpr StringLiteral DeviceLibrarySubdir = "/amdgcn/bitcode";

/// The major version of the LLVM that wrote the device libraries of the ROCm at
/// \p Root; none if it has no such libraries, and the largest if they do not
/// say.
static std::optional<unsigned> versionOfDeviceLibraries(StringRef Root) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File =
      MemoryBuffer::getFile(Root + DeviceLibrarySubdir + "/ocml.bc");
  if (!File)
    return std::nullopt;
  return producerOf(**File).value_or(UINT_MAX);
}

Installation::Installation(const char *Argv0) {
  std::string Driver = sys::fs::getMainExecutable(
      Argv0, reinterpret_cast<void *>(&versionOfDeviceLibraries));
  StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Driver));
  LibraryDir = (Prefix + "/" PRIVATE_LIB_SUBDIR).str();
}

StringRef Installation::stockClang() { return STOCK_CLANG; }

StringRef Installation::stockFlang() { return STOCK_FLANG; }

StringRef Installation::stockLibraryDir() { return STOCK_LIBRARY_DIR; }

std::optional<std::string>
Installation::deviceLibraryDir(StringRef NamedROCm) const {
  std::string Root = NamedROCm.str();
  if (Root.empty())
    Root = sys::Process::GetEnv("ROCM_PATH").value_or("");
  if (Root.empty())
    Root = "/opt/rocm";
  std::optional<unsigned> Version = versionOfDeviceLibraries(Root);
  if (!Version && !NamedROCm.empty())
    return std::nullopt;
  if (!Version || *Version > LLVM_VERSION_MAJOR)
    Root = LibraryDir;
  return Root + DeviceLibrarySubdir.str();
}
