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
#include "llvm/Support/DataExtractor.h"

#include <link.h>

using namespace llvm;
using namespace llvm::object;

namespace amdgpusim {

using Names = std::vector<std::string>;

/// What cannot be read names no architecture.
static void addOpenMPImages(MemoryBufferRef Section, Names &Found) {
  SmallVector<OffloadFile> Images;
  consumeError(extractOffloadBinaries(Section, Images));
  for (const OffloadFile &Image : Images)
    if (Image.getBinary()->getTriple().starts_with("amdgcn"))
      Found.push_back(Image.getBinary()->getArch().str());
}

/// Reads the first bundle, unless it is compressed.
static void addHipImages(StringRef Section, Names &Found) {
  if (!Section.consume_front("__CLANG_OFFLOAD_BUNDLE__"))
    return;
  DataExtractor Bundle(Section, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  DataExtractor::Cursor At(0);
  for (uint64_t Left = Bundle.getU64(At); At && Left; --Left) {
    // An entry is an offset, a size and a name.
    Bundle.skip(At, 2 * sizeof(uint64_t));
    StringRef Name = Bundle.getBytes(At, Bundle.getU64(At));
    if (StringRef Arch = Name.split("amdgcn-amd-amdhsa--").second;
        !Arch.empty())
      Found.push_back(Arch.str());
  }
  consumeError(At.takeError());
}

static Names architecturesIn(StringRef Path) {
  auto File = expectedToOptional(ObjectFile::createObjectFile(Path));
  if (!File)
    return {};
  Names Found;
  for (SectionRef Section : File->getBinary()->sections()) {
    StringRef Name = expectedToOptional(Section.getName()).value_or("");
    StringRef Contents = expectedToOptional(Section.getContents()).value_or("");
    // The name has a suffix for an image that a partial link made.
    if (Name.starts_with(".llvm.offloading"))
      addOpenMPImages({Contents, Path}, Found);
    else if (Name == ".hip_fatbin")
      addHipImages(Contents, Found);
  }
  return Found;
}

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
