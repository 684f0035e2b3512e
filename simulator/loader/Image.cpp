//===- Image.cpp - A code object in a device's memory ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "loader/Image.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::ELF;

namespace amdgpusim {

using ElfFile = object::ELF64LEFile;

class ImageLoader {
public:
  ImageLoader(const ElfFile &Elf, const Architecture &Arch, Image &Result)
      : Elf(Elf), Arch(Arch), Result(Result) {}

  Error load() {
    if (Error Err = checkHeader())
      return Err;
    if (Error Err = loadSegments())
      return Err;
    Expected<ElfFile::Elf_Shdr_Range> Sections = Elf.sections();
    if (!Sections)
      return Sections.takeError();
    for (const ElfFile::Elf_Shdr &Section : *Sections)
      if (Error Err = readSection(Section))
        return Err;
    return Error::success();
  }

private:
  Error checkHeader() const;
  Error loadSegments();
  Error readSection(const ElfFile::Elf_Shdr &Section);
  Error relocate(const ElfFile::Elf_Shdr &Section);
  Expected<uint64_t> symbolAddress(const ElfFile::Elf_Rela &Relocation,
                                   const ElfFile::Elf_Shdr &Section) const;
  Error readSymbols(const ElfFile::Elf_Shdr &Section);
  Error readKernel(Symbol &Descriptor);

  const ElfFile &Elf;
  const Architecture &Arch;
  Image &Result;
  StringSet<> Seen;
};

Error ImageLoader::checkHeader() const {
  const ElfFile::Elf_Ehdr &Header = Elf.getHeader();
  if (!Header.checkMagic() || Header.getFileClass() != ELFCLASS64 ||
      Header.getDataEncoding() != ELFDATA2LSB ||
      Header.e_machine != EM_AMDGPU ||
      Header.e_ident[EI_OSABI] != ELFOSABI_AMDGPU_HSA)
    return createStringError("it is not an AMDGPU HSA code object");
  if (Header.e_type != ET_DYN)
    return createStringError("it is not linked");
  if (Header.e_ident[EI_ABIVERSION] < ELFABIVERSION_AMDGPU_HSA_V4)
    return createStringError("its version is older than 4");
  const uint32_t Machine = Header.e_flags & EF_AMDGPU_MACH;
  if (!Machine ||
      (Machine != Arch.ElfMachine && Machine != Arch.GenericElfMachine))
    return createStringError("it was not built for " + Arch.Name);
  const uint32_t Xnack = Header.e_flags & EF_AMDGPU_FEATURE_XNACK_V4;
  const bool HasXnack = Result.Memory.pageTable().hasXnack();
  if (Xnack == EF_AMDGPU_FEATURE_XNACK_ON_V4 && !HasXnack)
    return createStringError("it needs XNACK, which is off");
  if (Xnack == EF_AMDGPU_FEATURE_XNACK_OFF_V4 && HasXnack)
    return createStringError("it needs XNACK to be off, and it is on");
  if ((Header.e_flags & EF_AMDGPU_FEATURE_SRAMECC_V4) ==
      EF_AMDGPU_FEATURE_SRAMECC_OFF_V4)
    return createStringError("it needs SRAM ECC to be off, and it is on");
  return Error::success();
}

Error ImageLoader::loadSegments() {
  Expected<ElfFile::Elf_Phdr_Range> Headers = Elf.program_headers();
  if (!Headers)
    return Headers.takeError();
  auto Segments = make_filter_range(
      *Headers, [](const auto &Header) { return Header.p_type == PT_LOAD; });

  uint64_t Size = 0, CodeBegin = UINT64_MAX, CodeEnd = 0;
  for (const ElfFile::Elf_Phdr &Segment : Segments) {
    if (Segment.p_filesz > Segment.p_memsz ||
        Segment.p_vaddr > Arch.MemoryBytes ||
        Segment.p_memsz > Arch.MemoryBytes)
      return createStringError("a segment has an impossible size or address");
    Size = std::max<uint64_t>(Size, Segment.p_vaddr + Segment.p_memsz);
    if (Segment.p_flags & PF_X) {
      CodeBegin = std::min(CodeBegin, alignDown(uint64_t(Segment.p_vaddr), 4));
      CodeEnd = std::max<uint64_t>(CodeEnd, Segment.p_vaddr + Segment.p_filesz);
    }
  }
  if (Size == 0)
    return createStringError("it has no segment to load");
  CodeBegin = std::min(CodeBegin, CodeEnd);
  if (CodeEnd - CodeBegin > Elf.getBufSize())
    return createStringError("its code is larger than the file");

  Expected<uint64_t> Base = Result.Memory.allocateCode(Result.Device, Size);
  if (!Base)
    return Base.takeError();
  Result.Range = Result.Memory.pageTable().find(*Base);
  Result.Extent = *Result.Range;
  Result.IsLoaded = true;

  for (const ElfFile::Elf_Phdr &Segment : Segments) {
    Expected<ArrayRef<uint8_t>> Contents = Elf.getSegmentContents(Segment);
    if (!Contents)
      return Contents.takeError();
    copy(*Contents, Result.Range->Data + Segment.p_vaddr);
  }
  Result.Code = std::make_unique<CodeCache>(
      Arch, Window{*Base + CodeBegin, CodeEnd - CodeBegin,
                   Result.Range->Data + CodeBegin});
  return Error::success();
}

Error ImageLoader::readSection(const ElfFile::Elf_Shdr &Section) {
  if (Section.sh_type == SHT_RELA && (Section.sh_flags & SHF_ALLOC))
    return relocate(Section);
  if (Section.sh_type == SHT_DYNSYM || Section.sh_type == SHT_SYMTAB)
    return readSymbols(Section);
  return Error::success();
}

Expected<uint64_t>
ImageLoader::symbolAddress(const ElfFile::Elf_Rela &Relocation,
                           const ElfFile::Elf_Shdr &Section) const {
  Expected<const ElfFile::Elf_Shdr *> Table = Elf.getSection(Section.sh_link);
  if (!Table)
    return Table.takeError();
  Expected<const ElfFile::Elf_Sym *> Found =
      Elf.getRelocationSymbol(Relocation, *Table);
  if (!Found)
    return Found.takeError();

  const ElfFile::Elf_Sym *Target = *Found;
  if (!Target || (Target->isUndefined() && Target->getBinding() == STB_WEAK))
    return 0;
  if (Target->isDefined())
    return Target->st_value + (Target->isAbsolute() ? 0 : Result.loadDelta());

  Expected<StringRef> Names = Elf.getStringTableForSymtab(**Table);
  if (!Names)
    return Names.takeError();
  Expected<StringRef> Name = Target->getName(*Names);
  if (!Name)
    return Name.takeError();
  return createStringError("it needs the undefined symbol '" + *Name + "'");
}

Error ImageLoader::relocate(const ElfFile::Elf_Shdr &Section) {
  Expected<ElfFile::Elf_Rela_Range> Relocations = Elf.relas(Section);
  if (!Relocations)
    return Relocations.takeError();

  for (const ElfFile::Elf_Rela &Relocation : *Relocations) {
    const uint32_t Type = Relocation.getType(/*isMips64EL=*/false);
    if (Type == R_AMDGPU_NONE)
      continue;
    Expected<uint64_t> Target = symbolAddress(Relocation, Section);
    if (!Target)
      return Target.takeError();

    uint64_t Value = *Target + Relocation.r_addend;
    unsigned Bytes = 8;
    if (Type == R_AMDGPU_RELATIVE64) {
      Value = Result.loadDelta() + Relocation.r_addend;
    } else if (Type == R_AMDGPU_ABS32 || Type == R_AMDGPU_ABS32_LO ||
               Type == R_AMDGPU_ABS32_HI) {
      Value >>= Type == R_AMDGPU_ABS32_HI ? 32 : 0;
      Bytes = 4;
    } else if (Type != R_AMDGPU_ABS64) {
      return createStringError("it has a relocation of type " + Twine(Type));
    }

    uint64_t Place = Result.loadDelta() + Relocation.r_offset;
    if (!Result.Range->contains(Place, Bytes))
      return createStringError("a relocation is outside its segments");
    std::memcpy(Result.Range->at(Place), &Value, Bytes);
  }
  return Error::success();
}

Error ImageLoader::readKernel(Symbol &Descriptor) {
  amdhsa::kernel_descriptor_t &Fields = Descriptor.Kernel.emplace();
  if (!Result.Range->contains(Descriptor.Address, sizeof(Fields)))
    return createStringError("'" + Descriptor.Name + "' is cut short");
  std::memcpy(&Fields, Result.Range->at(Descriptor.Address), sizeof(Fields));

  if (!Result.Code->contains(Descriptor.Address +
                             Fields.kernel_code_entry_byte_offset))
    return createStringError("'" + Descriptor.Name + "' points to no code");
  if (Error Err = checkWaveSize(Descriptor, Arch))
    return Err;
  Result.KernelAt[Descriptor.Address] = Result.Symbols.size();
  return Error::success();
}

Error ImageLoader::readSymbols(const ElfFile::Elf_Shdr &Section) {
  Expected<ElfFile::Elf_Sym_Range> Entries = Elf.symbols(&Section);
  if (!Entries)
    return Entries.takeError();
  Expected<StringRef> Names = Elf.getStringTableForSymtab(Section);
  if (!Names)
    return Names.takeError();

  for (const ElfFile::Elf_Sym &Entry : *Entries) {
    if (Entry.getType() != STT_OBJECT || Entry.getBinding() == STB_LOCAL ||
        Entry.isUndefined() || Entry.isAbsolute())
      continue;
    Expected<StringRef> Name = Entry.getName(*Names);
    if (!Name)
      return Name.takeError();
    if (!Seen.insert(*Name).second)
      continue;

    Symbol New = {Name->str(), Result.Device,
                  Result.loadDelta() + Entry.st_value, Entry.st_size,
                  std::nullopt};
    if (New.Size && !Result.Range->contains(New.Address, New.Size))
      return createStringError("'" + *Name + "' is outside its segments");
    if (Name->ends_with(".kd"))
      if (Error Err = readKernel(New))
        return Err;
    Result.Symbols.push_back(std::move(New));
  }
  return Error::success();
}

Expected<std::shared_ptr<Image>> Image::load(StringRef Bytes,
                                             const Architecture &Arch,
                                             unsigned Device,
                                             Allocator &Memory) {
  Expected<ElfFile> Elf = ElfFile::create(Bytes);
  if (!Elf)
    return Elf.takeError();
  std::shared_ptr<Image> Result(new Image(Memory, Device));
  if (Error Err = ImageLoader(*Elf, Arch, *Result).load())
    return Err;
  return Result;
}

void Image::unload() {
  if (std::exchange(IsLoaded, false))
    Memory.free(Range->Address);
}

const Symbol *Image::findKernel(uint64_t Address) {
  auto Found = KernelAt.find(Address);
  return Found == KernelAt.end() ? nullptr : &Symbols[Found->second];
}

void ImageSet::add(std::shared_ptr<Image> Loaded) {
  std::lock_guard Lock(Mutex);
  Images.push_back(std::move(Loaded));
}

void ImageSet::remove(const std::shared_ptr<Image> &Loaded) {
  std::lock_guard Lock(Mutex);
  erase(Images, Loaded);
}

std::shared_ptr<LoadedCode> ImageSet::find(uint64_t Address, unsigned Device) {
  std::lock_guard Lock(Mutex);
  for (const std::shared_ptr<Image> &Loaded : Images)
    if (Loaded->device() == Device && Loaded->contains(Address))
      return Loaded;
  return nullptr;
}

} // namespace amdgpusim
