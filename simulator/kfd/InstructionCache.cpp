//===- InstructionCache.cpp - Code that a runtime has loaded --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "kfd/InstructionCache.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/ELF.h"

#include <cstring>
#include <map>

using namespace llvm;
using namespace llvm::ELF;

namespace amdgpusim::kfd {

namespace {

/// LLVM's reader of ELF needs a file, and only the segments are here. They
/// start with the headers, and kernels may have overwritten any of them.
class ResidentCode final : public LoadedCode {
public:
  ResidentCode(std::shared_ptr<const Mapping> Memory, unsigned Device)
      : LoadedCode(Device) {
    Range = std::move(Memory);
  }

  /// Returns false unless a code object holds \p Address.
  bool findCodeObject(uint64_t Address, const Architecture &Arch);
  /// Takes what starts on the page of \p Address for code with no headers.
  void assumeBareCode(uint64_t Address, const Architecture &Arch);

  const Symbol *findKernel(uint64_t Address) override;

private:
  template <typename T> std::optional<T> read(uint64_t Address) const {
    if (!Range->contains(Address, sizeof(T)))
      return std::nullopt;
    T Value;
    std::memcpy(&Value, Range->at(Address), sizeof(T));
    return Value;
  }
  Window part(uint64_t Begin, uint64_t End) const {
    return {Begin, End - Begin, Range->at(Begin)};
  }
  bool readSegments(uint64_t Base, const Elf64_Ehdr &Header,
                    const Architecture &Arch);
  void readDynamicSection(uint64_t Base, uint64_t Address);
  std::string nameOf(uint64_t Descriptor) const;

  uint64_t Symbols = 0;
  uint64_t Strings = 0;
  std::mutex Mutex;
  std::map<uint64_t, Symbol> Kernels;
};

} // namespace

bool ResidentCode::findCodeObject(uint64_t Address, const Architecture &Arch) {
  for (uint64_t Base = alignDown(Address, PageSize);
       auto Header = read<Elf64_Ehdr>(Base); Base -= PageSize)
    if (Header->checkMagic() && Header->e_machine == EM_AMDGPU)
      return readSegments(Base, *Header, Arch) && contains(Address);
  return false;
}

bool ResidentCode::readSegments(uint64_t Base, const Elf64_Ehdr &Header,
                                const Architecture &Arch) {
  uint64_t End = Base, CodeBegin = UINT64_MAX, CodeEnd = Base;
  for (unsigned I = 0; I < Header.e_phnum; ++I) {
    auto Segment =
        read<Elf64_Phdr>(Base + Header.e_phoff + I * sizeof(Elf64_Phdr));
    if (!Segment)
      return false;
    const uint64_t Begin = Base + Segment->p_vaddr;
    if (Segment->p_type == PT_DYNAMIC)
      readDynamicSection(Base, Begin);
    if (Segment->p_type != PT_LOAD)
      continue;
    if (!Range->contains(Begin, Segment->p_memsz))
      return false;
    End = std::max(End, Begin + Segment->p_memsz);
    if (Segment->p_flags & PF_X) {
      CodeBegin = std::min(CodeBegin, alignDown(Begin, 4));
      CodeEnd = std::max(CodeEnd, Begin + Segment->p_memsz);
    }
  }
  Extent = part(Base, End);
  Code = std::make_unique<CodeCache>(
      Arch, part(std::min(CodeBegin, CodeEnd), CodeEnd));
  return true;
}

void ResidentCode::readDynamicSection(uint64_t Base, uint64_t Address) {
  for (; auto Entry = read<Elf64_Dyn>(Address); Address += sizeof(Elf64_Dyn)) {
    if (Entry->d_tag == DT_NULL)
      return;
    if (Entry->d_tag == DT_SYMTAB)
      Symbols = Base + Entry->d_un.d_ptr;
    if (Entry->d_tag == DT_STRTAB)
      Strings = Base + Entry->d_un.d_ptr;
  }
}

void ResidentCode::assumeBareCode(uint64_t Address, const Architecture &Arch) {
  constexpr uint64_t MaxBytes = 16 * PageSize;
  const uint64_t Begin = alignDown(Address, PageSize);
  Extent =
      part(Begin, std::min(Begin + MaxBytes, Range->Address + Range->Size));
  Symbols = Strings = 0;
  Code = std::make_unique<CodeCache>(Arch, Extent);
}

std::string ResidentCode::nameOf(uint64_t Descriptor) const {
  // The linker puts the strings after the symbols.
  for (uint64_t At = Symbols; At < Strings; At += sizeof(Elf64_Sym)) {
    std::optional<Elf64_Sym> Entry = read<Elf64_Sym>(At);
    if (!Entry)
      break;
    const uint64_t Text = Strings + Entry->st_name;
    if (loadDelta() + Entry->st_value != Descriptor || !contains(Text))
      continue;
    StringRef Rest(Extent.at(Text), Extent.Address + Extent.Size - Text);
    if (StringRef Name = Rest.split('\0').first; Name.ends_with(".kd"))
      return Name.str();
  }
  return "(unnamed).kd";
}

const Symbol *ResidentCode::findKernel(uint64_t Address) {
  std::lock_guard Lock(Mutex);
  if (auto Found = Kernels.find(Address); Found != Kernels.end())
    return &Found->second;
  auto Fields = read<amdhsa::kernel_descriptor_t>(Address);
  if (!Fields ||
      !Code->contains(Address + Fields->kernel_code_entry_byte_offset))
    return nullptr;
  return &(Kernels[Address] = {nameOf(Address), Device, Address,
                               sizeof(*Fields), Fields});
}

InstructionCache::InstructionCache(const Architecture &Arch,
                                   const PageTable &Table)
    : Arch(Arch), Wave64(Arch), Table(Table) {
  Wave64.WaveSize = 64;
}

std::shared_ptr<LoadedCode> InstructionCache::find(uint64_t Address,
                                                   unsigned Device) {
  std::lock_guard Lock(Mutex);
  for (const std::shared_ptr<LoadedCode> &Loaded : Known)
    if (Loaded->device() == Device && Loaded->contains(Address))
      return Loaded;

  std::shared_ptr<const Mapping> Range =
      Table.find(Address, DeviceSet(1) << Device);
  if (!Range || !Range->IsExecutable)
    return nullptr;
  auto New = std::make_shared<ResidentCode>(Range, Device);
  if (!New->findCodeObject(Address, Arch)) {
    // ROCr keeps its own kernels, which have no headers, in system memory.
    if (!Range->IsSystem)
      return nullptr;
    New->assumeBareCode(Address, Wave64);
  }
  return Known.emplace_back(std::move(New));
}

void InstructionCache::invalidate(unsigned Device) {
  std::lock_guard Lock(Mutex);
  erase_if(Known, [&](const auto &Code) { return Code->device() == Device; });
}

void InstructionCache::invalidate(const Window &Freed) {
  std::lock_guard Lock(Mutex);
  erase_if(Known,
           [&](const auto &Code) { return Freed.contains(Code->loadDelta()); });
}

} // namespace amdgpusim::kfd
