//===- Symbolizer.cpp - From addresses to source lines --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Symbolizer.h"
#include "program/Image.h"
#include "program/fortran/Names.h"
#include "program/types/DebugInfo.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

using namespace llvm;
using namespace omptarget_asan;

Symbolizer::Symbolizer(bool UsesDebugInfo, bool FindsFullPaths)
    : UsesDebugInfo(UsesDebugInfo), FindsFullPaths(FindsFullPaths) {}
Symbolizer::~Symbolizer() = default;

const Image *Symbolizer::imageAt(uint64_t Address) const {
  auto It =
      find_if(Images, [&](const Image *I) { return I->contains(Address); });
  return It == Images.end() ? nullptr : *It;
}

void Symbolizer::forgetImage(const Image &I) {
  erase(Images, &I);
  Backend.reset();
  Modules.clear();
  FullPathBackend.reset();
}

using PathStyle = DILineInfoSpecifier::FileLineInfoKind;

static symbolize::LLVMSymbolizer &
getOrCreate(std::unique_ptr<symbolize::LLVMSymbolizer> &Backend,
            PathStyle Style) {
  if (!Backend) {
    symbolize::LLVMSymbolizer::Options Options;
    Options.Demangle = false;
    Options.PathStyle = Style;
    Backend = std::make_unique<symbolize::LLVMSymbolizer>(Options);
  }
  return *Backend;
}

template <typename FileT>
static std::optional<DIInliningInfo>
lookUp(std::unique_ptr<symbolize::LLVMSymbolizer> &Backend, PathStyle Style,
       const FileT &File, uint64_t Offset) {
  return expectedToOptional(
      getOrCreate(Backend, Style)
          .symbolizeInlinedCode(
              File, {Offset, object::SectionedAddress::UndefSection}));
}

/// Appends the frames of one address, still under their linkage names.
template <typename FileT>
void Symbolizer::appendFrames(StackTrace &Stack, StackFrame Frame,
                              const FileT &File) {
  std::optional<DIInliningInfo> Frames, FullPaths;
  if (UsesDebugInfo)
    Frames = lookUp(Backend, PathStyle::RelativeFilePath, File, Frame.Offset);
  if (Frames && FindsFullPaths)
    FullPaths = lookUp(FullPathBackend, PathStyle::AbsoluteFilePath, File,
                       Frame.Offset);
  if (!Frames || !Frames->getNumberOfFrames()) {
    Stack.push_back(Frame);
    return;
  }
  for (uint32_t I = 0; I < Frames->getNumberOfFrames(); ++I) {
    const DILineInfo &Line = Frames->getFrame(I);
    Frame.Function =
        Line.FunctionName == DILineInfo::BadString ? "" : Line.FunctionName;
    Frame.File =
        Line.Line ? sys::path::remove_leading_dotslash(Line.FileName) : "";
    Frame.FullPath =
        FullPaths && Line.Line ? FullPaths->getFrame(I).FileName : "";
    Frame.Line = Line.Line;
    Frame.Column = Line.Column;
    Stack.push_back(Frame);
  }
}

static StringRef enclosingFunctionOf(StringRef Name) {
  static const Regex *Kernel =
      new Regex("^__omp_offloading_[0-9a-f]+_[0-9a-f]+_(.+)_l[0-9]+([_.].*)?$");
  SmallVector<StringRef, 3> Parts;
  if (Kernel->match(Name, &Parts))
    Name = Parts[1];
  for (StringRef Suffix : {"_omp_outlined", ".omp_outlined", "..omp_par"})
    if (size_t At = Name.find(Suffix); At && At != StringRef::npos)
      Name = Name.take_front(At);
  return Name;
}

std::string omptarget_asan::functionNameOf(StringRef Symbol, StringRef File) {
  Symbol = enclosingFunctionOf(Symbol);
  Symbol.consume_back(".internalized");
  StringRef Procedure = fortran::demangle(Symbol, File);
  return Procedure.empty() ? demangle(Symbol) : Procedure.str();
}

static bool isRuntimeFunction(StringRef Name) {
  return any_of(std::array{"__kmpc_", "_ZN4ompx", "_omp_reduction_",
                           ".omp_task_entry.", ".omp_offloading.",
                           "__omp_task_entry__", "_ZL17asan_thread_start",
                           ".omp_target_task_proxy_func", "_FortranA",
                           "_ZN7Fortran", "_ZNK7Fortran"},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

StackTrace Symbolizer::asWritten(const StackTrace &Raw) {
  StackTrace Stack;
  StringRef OutlinedFrom;
  for (const StackFrame &Frame : Raw) {
    if (isRuntimeFunction(Frame.Function))
      continue;
    // Clang nests several functions for one directive; the innermost has the
    // line.
    StringRef Enclosing = enclosingFunctionOf(Frame.Function);
    bool IsOutlined = Enclosing != Frame.Function;
    if (IsOutlined && Enclosing == OutlinedFrom) {
      if (Stack.back().Line || !Frame.Line)
        continue;
      Stack.pop_back();
    }
    OutlinedFrom = IsOutlined ? Enclosing : "";
    Stack.push_back(Frame);
    Stack.back().Function = functionNameOf(Frame.Function, Frame.File);
    // Its symbol does not hold its name.
    if (Enclosing == fortran::MainProgramSymbol)
      if (std::optional<HostPlace> Program = findPlace(getauxval(AT_ENTRY));
          Program && !Program->Module.mainProgram().empty())
        Stack.back().Function = Program->Module.mainProgram().lower();
  }
  return Stack.empty() ? Raw : Stack;
}

static bool isRuntimeLibrary(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  return Name.starts_with("libomp") || Name.starts_with("libclang_rt.") ||
         Name.starts_with("libc.so");
}

/// Without a function or a line. None for an address outside the program and
/// its own libraries.
static std::optional<StackFrame> locateOnHost(uint64_t Address) {
  Dl_info Unused;
  link_map *Module;
  if (!dladdr1(reinterpret_cast<void *>(Address), &Unused,
               reinterpret_cast<void **>(&Module), RTLD_DL_LINKMAP) ||
      isRuntimeLibrary(Module->l_name))
    return std::nullopt;
  StackFrame Frame;
  Frame.PC = Address;
  Frame.Module = *Module->l_name ? Module->l_name
                                 : sys::fs::getMainExecutable("", nullptr);
  Frame.Offset = Address - Module->l_addr;
  return Frame;
}

std::string Symbolizer::hostSymbolAt(uint64_t Address) {
  std::optional<StackFrame> Place = locateOnHost(Address);
  if (!Place || !UsesDebugInfo)
    return "";
  std::optional<DIGlobal> Global = expectedToOptional(
      getOrCreate(Backend, PathStyle::RelativeFilePath)
          .symbolizeData(
              Place->Module,
              {Place->Offset, object::SectionedAddress::UndefSection}));
  return Global && Global->Size ? Global->Name : "";
}

std::optional<Symbolizer::HostPlace> Symbolizer::findPlace(uint64_t Address) {
  std::optional<StackFrame> Place = locateOnHost(Address);
  if (!Place || !UsesDebugInfo)
    return std::nullopt;
  auto [It, IsNew] = Modules.try_emplace(Place->Module);
  if (IsNew)
    It->second = DebugInfo::open(Place->Module);
  if (!It->second)
    return std::nullopt;
  return HostPlace{*It->second, Place->Offset};
}

std::optional<Symbolizer::HostPlace> Symbolizer::findPlace(const Event &E) {
  for (uint64_t ReturnAddress : E.returnAddresses())
    if (std::optional<HostPlace> Place = findPlace(ReturnAddress - 1))
      return Place;
  return std::nullopt;
}

StackTrace Symbolizer::hostStack(const Event &E) {
  StackTrace Raw;
  for (uint64_t ReturnAddress : E.returnAddresses()) {
    std::optional<StackFrame> Frame = locateOnHost(ReturnAddress - 1);
    if (!Frame)
      continue;
    appendFrames(Raw, *Frame, Frame->Module);
    if (Raw.back().Function == "main") {
      // Flang's own, which only calls the main program.
      if (fortran::isSourceFile(Raw.back().File) && Raw.size() > 1)
        Raw.pop_back();
      break;
    }
  }

  StackTrace Stack = asWritten(Raw);
  // Some of the calls that Clang makes for a directive have no line.
  if (const SourceLocation &Directive = E.directive();
      Directive && !Stack.empty() && !Stack[0].Line) {
    Stack[0].File = Directive.File;
    Stack[0].Line = Directive.Line;
    Stack[0].Column = Directive.Column;
  }
  return Stack;
}

StackTrace Symbolizer::deviceStack(ArrayRef<uint64_t> ReturnAddresses,
                                   const TargetRegion *Region) {
  constexpr uint64_t CallSize = 4;
  StackTrace Raw;
  for (uint64_t ReturnAddress :
       ReturnAddresses.take_while([](uint64_t PC) { return PC; })) {
    StackFrame Frame;
    Frame.PC = ReturnAddress - CallSize;
    const Image *I = imageAt(Frame.PC);
    if (!I) {
      Raw.push_back(Frame);
      continue;
    }
    Frame.Module = I->file().getFileName();
    Frame.Offset = I->fileAddressOf(Frame.PC);
    appendFrames(Raw, Frame, I->file());
  }
  return deviceStack(Raw, Region);
}

StackTrace Symbolizer::deviceStack(const StackTrace &Raw,
                                   const TargetRegion *Region) {
  StackTrace Stack = asWritten(Raw);
  if (Region && !Raw.empty()) {
    StackFrame Frame = Raw.back();
    Frame.Function = "target region";
    if (!Region->Directive)
      Frame.Function += " " + Region->KernelName.str();
    Frame.File = sys::path::remove_leading_dotslash(Region->Directive.File);
    Frame.Line = Region->Directive.Line;
    Frame.Column = Region->Directive.Column;
    Stack.push_back(Frame);
  }
  return Stack;
}
