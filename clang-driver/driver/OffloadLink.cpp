//===- OffloadLink.cpp - Links what offloads, whatever the flags ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OffloadLink.h"
#include "Installation.h"
#include "LinkInputs.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Options.h"
#include "clang/Driver/Tool.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/ObjectYAML/yaml2obj.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/YAMLTraits.h"
#include "llvm/Target/TargetMachine.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

static constexpr const char *Wrapper = "clang-linker-wrapper";
static constexpr StringLiteral DeviceTriple = "amdgcn-amd-amdhsa";

bool omptarget_asan::isOffloadLink(const Command &Job) {
  return sys::path::filename(Job.getExecutable()).starts_with(Wrapper);
}

static bool isHostLink(const Command &Job) {
  return isOffloadLink(Job) ||
         (Job.getCreator().isLinkJob() && isa<LinkJobAction>(Job.getSource()) &&
          Job.getCreator().getToolChain().getTriple().isOSLinux());
}

static void putUnderWrapper(Compilation &C, Command &Link) {
  const opt::ArgList &Args = C.getArgs();
  const ToolChain &Host = C.getDefaultToolChain();
  JobEdit Edit(C, Link);
  Edit.prepend(Twine("--linker-path=") + Link.getExecutable());
  Edit.prepend("--host-triple=" + Host.getTripleString());
  if (Args.hasArg(options::OPT_v))
    Edit.prepend("--wrapper-verbose");
  if (const opt::Arg *Level = Args.getLastArg(options::OPT_O_Group))
    if (std::string Flag = Level->getAsString(Args);
        is_contained({"-O0", "-O1", "-O3"}, Flag))
      Edit.prepend("--opt-level=" + Flag.substr(1));
  Link.replaceExecutable(Args.MakeArgString(Host.GetProgramPath(Wrapper)));
}

static std::string emptyDeviceModule() {
  LLVMContext Context;
  Module Empty("empty", Context);
  Empty.setTargetTriple(DeviceTriple);
  InitializeAllTargetMCs();
  std::string Unused;
  std::unique_ptr<TargetMachine> Machine(
      TargetRegistry::lookupTarget(DeviceTriple, Unused)
          ->createTargetMachine(DeviceTriple, "", "", {}, std::nullopt));
  Empty.setDataLayout(Machine->createDataLayout());
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(Empty, OS);
  return Bitcode;
}

/// Writes a host object that holds an empty device module for each GPU.
static void writeEmptyObject(const std::set<std::string> &Archs,
                             raw_ostream &OS) {
  std::string Bitcode = emptyDeviceModule(), Contents;
  for (const std::string &Arch : Archs) {
    object::OffloadBinary::OffloadingImage Image = {
        object::IMG_Bitcode,
        object::OFK_OpenMP,
        /*Flags=*/0,
        {},
        MemoryBuffer::getMemBuffer(Bitcode)};
    Image.StringData["triple"] = DeviceTriple;
    Image.StringData["arch"] = Arch;
    Contents += object::OffloadBinary::write(Image).str();
  }
  std::string Description = R"(--- !ELF
FileHeader: {Class: ELFCLASS64, Data: ELFDATA2LSB, Type: ET_REL, Machine: EM_X86_64}
Symbols: []
Sections:
- {Name: .note.GNU-stack, Type: SHT_PROGBITS}
- {Name: .llvm.offloading, Type: SHT_LLVM_OFFLOADING, Flags: [SHF_EXCLUDE],
   AddressAlign: 8, Content: ')" +
                            toHex(Contents) + "'}";
  yaml::Input Reader(Description);
  yaml::convertYAML(Reader, OS,
                    [](const Twine &Message) { report_fatal_error(Message); });
}

/// The wrapper takes from archives only for GPUs that some object has code for.
static void askForArchs(Compilation &C, JobEdit &Link,
                        const std::set<std::string> &Archs) {
  const char *Path = C.addTempFile(C.getArgs().MakeArgString(
      C.getDriver().GetTemporaryPath("offload-archs", "o")));
  if (Error E = writeToOutput(Path, [&](raw_ostream &OS) {
        writeEmptyObject(Archs, OS);
        return Error::success();
      }))
    C.getDriver().Diag(clang::diag::err_unable_to_make_temp)
        << toString(std::move(E));
  Link.append(Path);
}

static void addMissingRuntimes(const Compilation &C, JobEdit &Link) {
  auto Add = [&](const Twine &Arg) {
    if (!is_contained(Link.args(), Arg.str()))
      Link.append(Arg);
  };
  // A partial link finishes the device code, but not the host's.
  if (!C.getArgs().hasArg(options::OPT_r)) {
    Add("-lomp");
    Add("-lomptarget");
  }
  Add("-lomptarget.devicertl");
  Add("-L" + Installation::stockLibraryDir());
}

static bool hasLibomptargetOnRunPath(ArrayRef<const char *> Args) {
  for (size_t I = 0; I + 1 < Args.size(); ++I) {
    StringRef Arg = StringRef(Args[I]).ltrim('-');
    if (!Arg.starts_with("rpath"))
      continue;
    StringRef Path = Arg.contains('=') ? Arg.split('=').second : Args[I + 1];
    for (StringRef Folder : split(Path, ':'))
      if (sys::fs::exists(Folder + "/libomptarget.so"))
        return true;
  }
  return false;
}

/// The linker prefers the program's run path to that of a library, even of one
/// that only another library needs, and would miss our symbols.
static void serveSharedLibraries(JobEdit &Link, const LinkInputs &Inputs,
                                 const Installation &Files) {
  if (Inputs.SharedLibrariesOffload)
    useOurLibraries(Link, Files);
  else if (hasLibomptargetOnRunPath(Link.args()))
    Link.prepend("-rpath-link=" + Files.libraryDir());
}

Command *omptarget_asan::adaptLinkToInputs(Compilation &C,
                                           const Installation &Files) {
  auto Link = find_if(C.getJobs(), isHostLink);
  // A plain partial link hands the device code on to the next one.
  if (Link == C.getJobs().end() ||
      (!isOffloadLink(*Link) && C.getArgs().hasArg(options::OPT_r)))
    return nullptr;

  LinkInputs Inputs;
  Inputs.ObjectsHoldDeviceCode = any_of(C.getJobs(), [](const Command &Job) {
    return Job.getSource().isDeviceOffloading(Action::OFK_OpenMP) &&
           Job.getCreator().getToolChain().getTriple().isAMDGCN();
  });
  if (!Inputs.holdDeviceCode())
    Inputs = LinkInputs::read(Link->getArguments());
  if (!Inputs.holdDeviceCode()) {
    JobEdit Edit(C, *Link);
    serveSharedLibraries(Edit, Inputs, Files);
    return nullptr;
  }

  if (!isOffloadLink(*Link))
    putUnderWrapper(C, *Link);
  JobEdit Edit(C, *Link);
  if (!Inputs.ObjectsHoldDeviceCode)
    askForArchs(C, Edit, Inputs.ArchiveArchs);
  addMissingRuntimes(C, Edit);
  return &*Link;
}

void omptarget_asan::useOurLibraries(JobEdit &Link, const Installation &Files) {
  StringRef SharedASanDir;
  for (const char *&Arg : Link.args()) {
    StringRef Name = sys::path::filename(Arg);
    if (Arg[0] == '-')
      continue;
    if (Name.starts_with("libomptarget.so"))
      Arg = Link.save(Files.libraryDir() + "/libomptarget.so");
    else if (Name.starts_with("libclang_rt.") && Name.ends_with(".so"))
      SharedASanDir = sys::path::parent_path(Arg);
  }
  if (!SharedASanDir.empty()) {
    Link.append("-rpath");
    Link.append(SharedASanDir);
  }
  // CMake, for one, puts LLVM's folder on the run path for the sake of libomp.
  Link.prepend(Files.libraryDir());
  Link.prepend("-rpath");
  Link.prepend("-L" + Files.libraryDir());
}
