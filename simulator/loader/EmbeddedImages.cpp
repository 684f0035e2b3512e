//===- EmbeddedImages.cpp - Which GPU a program was built for -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "loader/EmbeddedImages.h"

#include "common/Architecture.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Object/OffloadBinary.h"

#include <link.h>

using namespace llvm;
using namespace llvm::object;

namespace amdgpusim {

using Names = std::vector<std::string>;

/// What cannot be read names no architecture.
static Names architecturesIn(StringRef Path) {
  auto File = expectedToOptional(ObjectFile::createObjectFile(Path));
  if (!File)
    return {};
  SmallVector<OffloadFile> Images;
  for (SectionRef Section : File->getBinary()->sections())
    // The name has a suffix for an image that a partial link made.
    if (expectedToOptional(Section.getName())
            .value_or("")
            .starts_with(".llvm.offloading"))
      if (auto Contents = expectedToOptional(Section.getContents()))
        consumeError(extractOffloadBinaries({*Contents, Path}, Images));

  Names Found;
  for (const OffloadFile &Image : Images)
    if (Image.getBinary()->getTriple().starts_with("amdgcn"))
      Found.push_back(Image.getBinary()->getArch().str());
  return Found;
}

/// The program first, and then its libraries.
static Names loadedFiles() {
  Names Paths;
  ::dl_iterate_phdr(
      [](dl_phdr_info *File, size_t, void *Paths) {
        static_cast<Names *>(Paths)->push_back(
            *File->dlpi_name ? File->dlpi_name : "/proc/self/exe");
        return 0;
      },
      &Paths);
  return Paths;
}

static Error checkSupport(StringRef Name, Config Options) {
  Options.Arch = Name;
  Expected<const Architecture &> Gpu = Options.architecture();
  if (!Gpu)
    return Gpu.takeError();
  bool HasXnack = Options.hasXnack(*Gpu);
  if (Name.contains(HasXnack ? ":xnack-" : ":xnack+"))
    return createStringError("cannot simulate '" + Name + "', as XNACK is " +
                             (HasXnack ? "on" : "off; --xnack turns it on"));
  return Error::success();
}

Expected<std::string> findEmbeddedArchitecture(const Config &Options) {
  Names All;
  StringMap<unsigned> NumFiles;
  for (const std::string &Path : loadedFiles()) {
    for (const std::string &Name : architecturesIn(Path)) {
      All.push_back(Name);
      if (!errorToBool(checkSupport(Name, Options)))
        ++NumFiles[StringRef(Name).split(':').first];
    }
  }
  if (All.empty())
    return createStringError("found no AMDGPU code in the program or its "
                             "libraries; name the GPU with --arch");
  if (NumFiles.empty())
    return checkSupport(All.front(), Options);

  auto Popularity = [&](StringRef Name) {
    return NumFiles.lookup(Name.split(':').first);
  };
  return *max_element(All, [&](StringRef A, StringRef B) {
    return Popularity(A) < Popularity(B);
  });
}

} // namespace amdgpusim
