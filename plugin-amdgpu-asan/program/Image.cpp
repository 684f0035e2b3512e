//===- Image.cpp - A code object on a device ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Image.h"
#include "omptarget-asan/Data.h"
#include "omptarget-asan/Print.h"
#include "omptarget-asan/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/MemoryBuffer.h"
#include <atomic>

using namespace llvm;
using namespace llvm::object;
using namespace omptarget_asan;

namespace {
struct ExportedVariable {
  StringRef Name;
  uint64_t FileAddress;
  uint64_t Size;
};
} // namespace

static SmallVector<ExportedVariable>
exportedVariablesOf(const ELF64LEObjectFile &File) {
  SmallVector<ExportedVariable> Variables;
  for (const ELFSymbolRef &Symbol : File.getDynamicSymbolIterators()) {
    std::optional<StringRef> Name = expectedToOptional(Symbol.getName());
    std::optional<uint64_t> Address = expectedToOptional(Symbol.getAddress());
    // A kernel's descriptor is an object to ELF, but no variable to HSA.
    if (Name && Address && Symbol.getELFType() == ELF::STT_OBJECT &&
        !Name->ends_with(".kd"))
      Variables.push_back({*Name, *Address, Symbol.getSize()});
  }
  return Variables;
}

/// Whether the file \p Bytes exports a variable whose name ends in \p Suffix.
static bool exports(StringRef Bytes, StringRef Suffix) {
  if (!Bytes.starts_with(ELF::ElfMagic))
    return false;
  std::optional<ELF64LEObjectFile> File =
      expectedToOptional(ELF64LEObjectFile::create({Bytes, ""}));
  return File && any_of(exportedVariablesOf(*File),
                        [&](const ExportedVariable &Variable) {
                          return Variable.Name.ends_with(Suffix);
                        });
}

bool Image::hasChecks(StringRef Bytes) {
  return exports(Bytes, abi::ImageInfoName);
}

bool Image::hasDataChecks(StringRef Bytes) {
  return exports(Bytes, abi::data::KernelEffects::Suffix);
}

Error Image::readSegments() {
  const ELF64LEFile &ELFFile = cast<ELF64LEObjectFile>(file()).getELFFile();
  auto Headers = ELFFile.program_headers();
  if (!Headers)
    return Headers.takeError();
  for (const ELF64LE::Phdr &Header : *Headers) {
    if (Header.p_type != ELF::PT_LOAD || !Header.p_memsz)
      continue;
    uint64_t Begin = Header.p_vaddr + LoadDelta;
    Segments.push_back(
        {{Begin, Begin + Header.p_memsz}, (Header.p_flags & ELF::PF_X) != 0});
    Contents.push_back(
        file().getData().substr(Header.p_offset, Header.p_filesz));
  }
  return Error::success();
}

Expected<std::unique_ptr<Image>> Image::create(StringRef Bytes,
                                               FindGlobalFn FindGlobal) {
  // A copy outlives dlclose, and the symbolizer tells files apart by name.
  static std::atomic<unsigned> Count;
  std::unique_ptr<MemoryBuffer> Copy =
      MemoryBuffer::getMemBufferCopy(Bytes, "amdgpu-image-" + Twine(Count++));
  Expected<ELF64LEObjectFile> File = ELF64LEObjectFile::create(*Copy);
  if (!File)
    return File.takeError();
  SmallVector<ExportedVariable> Variables = exportedVariablesOf(*File);

  auto Result = std::make_unique<Image>();
  Result->File = {std::make_unique<ELF64LEObjectFile>(std::move(*File)),
                  std::move(Copy)};
  Result->HostAddress = reinterpret_cast<uint64_t>(Bytes.data());
  // Then it is not checked, and has nothing that other code could point to.
  if (Variables.empty())
    return Result;

  Expected<uint64_t> Address = FindGlobal(Variables[0].Name, Variables[0].Size);
  if (!Address)
    return Address.takeError();
  Result->LoadDelta = *Address - Variables[0].FileAddress;
  for (const ExportedVariable &Variable : Variables)
    Result->Symbols[Variable.Name] = Variable.FileAddress + Result->LoadDelta;
  if (Error E = Result->readSegments())
    return E;

  uint64_t InfoAddress = Result->Symbols.lookup(abi::ImageInfoName);
  uint64_t PrintMark = Result->Symbols.lookup(abi::PrintMarkName);
  for (uint64_t Mark : {InfoAddress, PrintMark}) {
    uint32_t Version = Result->objectAt<uint32_t>(Mark).value_or(0);
    if (Mark && (Version < abi::OldestVersion || Version > abi::Version))
      return createStringError(
          "the device code was linked for version " + Twine(Version) +
          " of the sanitizer's ABI, but this libomptarget has version " +
          Twine(abi::Version) + "; link and run with the same omptarget-asan");
  }
  if (InfoAddress)
    Result->Info = Result->objectAt<abi::ImageInfo>(InfoAddress);
  Result->Prints = PrintMark;

  for (const auto &Symbol : Result->Symbols) {
    StringRef Name = Symbol.getKey();
    bool IsSound = true;
    if (Name.consume_back(abi::WindowTable::Suffix))
      IsSound = Result->readWindows(Symbol.second, Result->Windows[Name]);
    else if (Name.consume_back(abi::FieldTable::Suffix))
      IsSound = Result->readFields(Symbol.second, Result->Fields[Name]);
    if (!IsSound)
      return createStringError("the device code's table '" + Symbol.getKey() +
                               "' is damaged");
  }
  return Result;
}

bool Image::contains(uint64_t Address) const {
  return any_of(Segments, [&](const Segment &S) {
    return S.Addresses.contains(Address);
  });
}

bool Image::isCode(uint64_t Address) const {
  return any_of(Segments, [&](const Segment &S) {
    return S.IsCode && S.Addresses.contains(Address);
  });
}

StringRef Image::contentsAt(uint64_t Address) const {
  for (auto [S, Bytes] : zip(Segments, Contents))
    if (S.Addresses.contains(Address))
      return Bytes.substr(Address - S.Addresses.Begin);
  return "";
}

template <typename T> std::optional<T> Image::objectAt(uint64_t Address) const {
  StringRef Bytes = contentsAt(Address);
  if (Bytes.size() < sizeof(T))
    return std::nullopt;
  T Object;
  copy(Bytes.take_front(sizeof(T)), reinterpret_cast<char *>(&Object));
  return Object;
}

std::optional<Image::Kernel> Image::findKernel(StringRef Name) const {
  uint64_t Address = Symbols.lookup((Name + abi::KernelInfo::Suffix).str());
  if (std::optional<abi::KernelInfo> Found = objectAt<abi::KernelInfo>(Address))
    return Kernel{*Found, Address + offsetof(abi::KernelInfo, LDS)};
  return std::nullopt;
}

std::optional<Image::Effects> Image::effectsOf(StringRef Kernel) const {
  using abi::data::KernelEffects;
  uint64_t Address = Symbols.lookup((Kernel + KernelEffects::Suffix).str());
  std::optional<KernelEffects> Found = objectAt<KernelEffects>(Address);
  if (!Found)
    return std::nullopt;
  return Effects{arrayRefFromStringRef(contentsAt(Address).substr(
                     sizeof(KernelEffects), Found->NumArguments)),
                 Found->OnGlobals, Found->OnAnything};
}

template <typename T> bool Image::readNext(uint64_t &Address, T &Object) const {
  std::optional<T> Found = objectAt<T>(Address);
  Address += sizeof(T);
  Object = Found.value_or(T{});
  return Found.has_value();
}

bool Image::readWindows(uint64_t Address, std::vector<Window> &Table) const {
  abi::WindowTable Header;
  if (!readNext(Address, Header))
    return false;
  for (uint32_t Bytes = 0; Table.size() < Header.NumWindows;) {
    abi::WindowInfo Next;
    if (!readNext(Address, Next) || Next.Type > abi::IndexType::Last)
      return false;
    Bytes += sizeOfWindow(Next.Type);
    if (Bytes > abi::WindowTable::MaxBytes)
      return false;
    Window &W = Table.emplace_back(Window{Next.Type, {}, Next.IsNarrow != 0});
    while (W.Terms.size() < Next.NumTerms)
      if (!readNext(Address, W.Terms.emplace_back()))
        return false;
  }
  return true;
}

bool Image::readFields(uint64_t Address,
                       std::vector<KernelField> &Table) const {
  abi::FieldTable Header;
  if (!readNext(Address, Header) ||
      Header.NumFields > abi::FieldTable::MaxFields)
    return false;
  Table.resize(Header.NumFields);
  if (!all_of(Table,
              [&](KernelField &F) { return readNext(Address, F.Place); }))
    return false;
  StringRef Names = contentsAt(Address), Name;
  for (KernelField &F : Table) {
    if (F.Place.Source != abi::Field::InVariable)
      continue;
    std::tie(Name, Names) = Names.split('\0');
    F.Variable = Symbols.lookup(Name);
  }
  return true;
}

template <typename T>
static ArrayRef<T> entriesOf(const StringMap<std::vector<T>> &Tables,
                             StringRef Kernel) {
  auto It = Tables.find(Kernel);
  return It == Tables.end() ? ArrayRef<T>() : ArrayRef(It->second);
}

ArrayRef<Image::Window> Image::windowsOf(StringRef Kernel) const {
  return entriesOf(Windows, Kernel);
}

ArrayRef<KernelField> Image::fieldsOf(StringRef Kernel) const {
  return entriesOf(Fields, Kernel);
}

std::optional<VariableInfo> Image::variableAt(uint64_t Address) const {
  std::optional<abi::Variable> Header = objectAt<abi::Variable>(Address);
  if (!Header || isCode(Address) || Header->Kind > abi::Storage::Last)
    return std::nullopt;
  auto [Name, Rest] =
      contentsAt(Address).substr(sizeof(abi::Variable)).split('\0');
  return VariableInfo{Header->Kind,
                      intern(Name),
                      {intern(Rest.split('\0').first), Header->Line, 0}};
}

Expected<std::vector<abi::ImageInfo::Global>>
Image::readGlobals(Device &D) const {
  using Global = abi::ImageInfo::Global;
  std::vector<Global> Globals(Info ? Info->NumGlobals : 0);
  if (Globals.empty())
    return Globals;
  // From the device, where the loader has relocated the addresses.
  if (Error E =
          D.read(Symbols.lookup(abi::ImageInfoName) + sizeof(abi::ImageInfo),
                 {reinterpret_cast<char *>(Globals.data()),
                  Globals.size() * sizeof(Global)}))
    return E;
  sort(Globals,
       [](const Global &A, const Global &B) { return A.Address < B.Address; });
  return Globals;
}
