//===- EmbeddedImages.cpp - Which GPUs a program was built for ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "launcher/EmbeddedImages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace llvm::object;

namespace amdgpusim {

/// Null unless \p Path is an ELF file that can be read.
static std::unique_ptr<MemoryBuffer> readElf(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File || !(*File)->getBuffer().starts_with(ELF::ElfMagic))
    return nullptr;
  return std::move(*File);
}

static void addArchitectures(const MemoryBuffer &Elf,
                             std::vector<std::string> &Names) {
  // What cannot be read names no architecture, and the caller says so.
  SmallVector<OffloadFile> Images;
  consumeError(extractOffloadBinaries(Elf, Images));
  for (const OffloadFile &Image : Images)
    if (Image.getBinary()->getTriple().starts_with("amdgcn"))
      Names.push_back(Image.getBinary()->getArch().str());
}

static std::optional<StringRef> findDynamicLoader(const MemoryBuffer &Program) {
  auto Elf = expectedToOptional(ELF64LEFile::create(Program.getBuffer()));
  auto Headers =
      Elf ? expectedToOptional(Elf->program_headers()) : std::nullopt;
  for (const auto &Header : Headers.value_or(ELF64LEFile::Elf_Phdr_Range()))
    if (Header.p_type == ELF::PT_INTERP)
      if (auto Path = expectedToOptional(Elf->getSegmentContents(Header)))
        return toStringRef(*Path).rtrim('\0');
  return std::nullopt;
}

/// Only the dynamic loader knows all the rules by which it finds libraries.
static std::vector<std::string> listLibraries(StringRef Loader,
                                              StringRef Program) {
  SmallString<128> RealPath, Listing;
  if (sys::fs::real_path(Program, RealPath) ||
      sys::fs::createTemporaryFile("amdgpu-sim", "txt", Listing))
    return {};
  FileRemover Remover(Listing);
  sys::ExecuteAndWait(Loader, {Loader, "--list", RealPath}, std::nullopt,
                      {StringRef(), Listing.str(), StringRef()});
  auto Text = MemoryBuffer::getFile(Listing);
  if (!Text)
    return {};

  // Each line is "name => path (address)" or "path (address)".
  std::vector<std::string> Paths;
  for (StringRef Line : split((*Text)->getBuffer(), '\n')) {
    auto [Name, Path] = Line.rsplit(" (0x").first.ltrim().split(" => ");
    Paths.push_back((Path.empty() ? Name : Path).str());
  }
  return Paths;
}

std::vector<std::string> findEmbeddedArchitectures(StringRef Program) {
  std::vector<std::string> Names;
  std::unique_ptr<MemoryBuffer> Elf = readElf(Program);
  if (!Elf)
    return Names;
  addArchitectures(*Elf, Names);
  std::optional<StringRef> Loader = findDynamicLoader(*Elf);
  if (Names.empty() && Loader)
    for (const std::string &Path : listLibraries(*Loader, Program))
      if (std::unique_ptr<MemoryBuffer> Library = readElf(Path))
        addArchitectures(*Library, Names);
  return Names;
}

} // namespace amdgpusim
