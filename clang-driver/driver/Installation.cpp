//===- Installation.cpp - Where our files are -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Installation.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace omptarget_asan;

/// Whether \p Path holds bitcode from an LLVM no newer than ours.
static bool isReadableBitcode(const Twine &Path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFile(Path);
  if (!File)
    return false;
  std::string Producer =
      expectedToOptional(getBitcodeProducerString(**File)).value_or("");
  StringRef Version = Producer;
  unsigned Major;
  return Version.consume_front("LLVM") && !Version.consumeInteger(10, Major) &&
         Major <= LLVM_VERSION_MAJOR;
}

Installation::Installation(const char *Argv0) {
  std::string Driver = sys::fs::getMainExecutable(
      Argv0, reinterpret_cast<void *>(&isReadableBitcode));
  StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Driver));
  LibraryDir = (Prefix + "/" PRIVATE_LIB_SUBDIR).str();
}

StringRef Installation::stockClang() { return STOCK_CLANG; }

StringRef Installation::stockLibraryDir() { return STOCK_LIBRARY_DIR; }

std::string Installation::deviceLibraryDir() const {
  std::string Installed = "/opt/rocm/amdgcn/bitcode";
  if (isReadableBitcode(Installed + "/ocml.bc"))
    return Installed;
  return LibraryDir + "/amdgcn/bitcode";
}
