//===- LinkInputs.cpp - The device code that a link is given --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LinkInputs.h"
#include "Producer.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace omptarget_asan;

/// The file that -l\p Name stands for, or an empty string.
static std::string findLibrary(StringRef Name, ArrayRef<StringRef> Folders,
                               bool OnlyStatic) {
  SmallVector<std::string, 2> Files;
  if (Name.consume_front(":")) {
    Files.push_back(Name.str());
  } else {
    if (!OnlyStatic)
      Files.push_back(("lib" + Name + ".so").str());
    Files.push_back(("lib" + Name + ".a").str());
  }
  for (StringRef Folder : Folders)
    for (const std::string &File : Files)
      if (sys::fs::exists(Folder + "/" + File))
        return (Folder + "/" + File).str();
  return "";
}

/// Every file that \p Args may name as an input.
static std::vector<std::string> listFiles(ArrayRef<const char *> Args) {
  std::vector<std::string> Files;
  SmallVector<StringRef> Folders;
  SmallVector<std::pair<StringRef, bool>> Libraries;
  bool OnlyStatic = false;
  for (size_t I = 0; I < Args.size(); ++I) {
    StringRef Arg = Args[I];
    auto Value = [&]() -> StringRef {
      return Arg.empty() && I + 1 < Args.size() ? Args[++I] : Arg;
    };
    if (Arg == "-o")
      ++I;
    else if (Arg == "-Bstatic" || Arg == "-static" || Arg == "-Bdynamic")
      OnlyStatic = Arg != "-Bdynamic";
    else if (Arg.consume_front("-L"))
      Folders.push_back(Value());
    else if (Arg.consume_front("-l"))
      Libraries.emplace_back(Value(), OnlyStatic);
    else if (!Arg.starts_with("-"))
      Files.push_back(Arg.str());
  }
  for (auto [Name, IsStatic] : Libraries)
    Files.push_back(findLibrary(Name, Folders, IsStatic));
  return Files;
}

/// LLVM 20 changed the layout of offload entries, and their section's name.
static constexpr unsigned FirstWithNewEntries = 20;

/// The LLVM that made \p Code, which \p File holds. A linked image does not
/// say, so it is put down to the toolchain whose entries it has.
static std::optional<unsigned> versionOf(MemoryBufferRef File,
                                         const object::OffloadBinary &Code) {
  if (std::optional<unsigned> Version = producerOf({Code.getImage(), ""}))
    return Version;
  std::optional<std::unique_ptr<object::ObjectFile>> Object =
      expectedToOptional(object::ObjectFile::createObjectFile(File));
  if (!Object)
    return std::nullopt;
  for (object::SectionRef Section : (*Object)->sections()) {
    std::optional<StringRef> Name = expectedToOptional(Section.getName());
    if (Name == "omp_offloading_entries")
      return 19;
    if (Name == "llvm_offload_entries")
      return 22;
  }
  return std::nullopt;
}

static bool callsFortranRuntime(MemoryBufferRef File, file_magic Kind) {
  // That prefix can only be in a table of symbols, unless a program quotes it.
  return (Kind == file_magic::elf_relocatable || Kind == file_magic::archive) &&
         File.getBuffer().contains(StringRef("\0_FortranA", 10));
}

static void addFile(StringRef Path, LinkInputs &Inputs) {
  // The OpenMP runtime has code for every GPU, and none of the program's.
  if (sys::path::filename(Path) == "libomptarget.devicertl.a" ||
      !sys::fs::is_regular_file(Path))
    return;
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return;
  file_magic Kind = identify_magic((*File)->getBuffer());
  Inputs.CallFortranRuntime |= callsFortranRuntime(**File, Kind);
  SmallVector<object::OffloadFile> Images;
  consumeError(object::extractOffloadBinaries(**File, Images));
  for (const object::OffloadFile &Image : Images) {
    const object::OffloadBinary &Code = *Image.getBinary();
    if (Code.getOffloadKind() != object::OFK_OpenMP ||
        !Triple(Code.getTriple()).isAMDGCN())
      continue;
    std::optional<unsigned> Version = versionOf(**File, Code);
    if (Version && (*Version >= FirstWithNewEntries) !=
                       (LLVM_VERSION_MAJOR >= FirstWithNewEntries))
      Inputs.OfOtherLLVM.emplace(Path, *Version);
    if (Kind == file_magic::archive)
      Inputs.ArchiveArchs.insert(Code.getArch().str());
    else if (Kind == file_magic::elf_shared_object)
      Inputs.SharedLibrariesOffload = true;
    else
      Inputs.ObjectsHoldDeviceCode = true;
  }
}

LinkInputs LinkInputs::read(ArrayRef<const char *> LinkerArgs) {
  BumpPtrAllocator Allocator;
  SmallVector<const char *> Args(LinkerArgs);
  consumeError(cl::ExpansionContext(Allocator, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(Args));
  LinkInputs Inputs;
  for (const std::string &Path : listFiles(Args))
    addFile(Path, Inputs);
  return Inputs;
}
