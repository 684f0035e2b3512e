//===- OffloadLink.cpp - Links what offloads, whatever the flags ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OffloadLink.h"
#include "ClangVersion.h"
#include "DeviceLink.h"
#include "Installation.h"
#include "LinkInputs.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Tool.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

static constexpr const char *Wrapper = "clang-linker-wrapper";

bool omptarget_asan::isOffloadLink(const Command &Job) {
  return sys::path::filename(Job.getExecutable()).starts_with(Wrapper);
}

bool omptarget_asan::isHostLink(const Command &Job) {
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
      device_link::setLevel(Edit, Flag.substr(1));
  Link.replaceExecutable(Args.MakeArgString(Host.GetProgramPath(Wrapper)));
}

static void addMissingRuntimes(const Compilation &C, JobEdit &Link,
                               const Installation &Files) {
  // A partial link finishes the device code, but not the host's.
  if (!C.getArgs().hasArg(options::OPT_r)) {
    Link.appendOnce("-lomp");
    Link.appendOnce("-lomptarget");
  }
  device_link::addRuntime(Link, Files);
  Link.appendOnce("-L" + Installation::stockLibraryDir());
}

/// Those that Flang's own link has. Debian keeps the first where Clang's
/// libraries are.
static void addFortranRuntime(const Compilation &C, JobEdit &Link) {
  opt::ArgStringList Args;
  for (const std::string &Folder :
       C.getDefaultToolChain().getArchSpecificLibPaths())
    Args.push_back(Link.save("-L" + Folder));
  Args.append({Link.save("-L" + C.getDefaultToolChain().getCompilerRTPath()),
               "-lflang_rt.runtime", "-latomic", "-lm"});
  // Ahead of the C library, which they need.
  Link.args().insert(find(Link.args(), StringRef("-lc")), Args.begin(),
                     Args.end());
}

/// The tables that tell libomptarget of kernels and variables differ, and it
/// would find none of them.
static void refuseOtherToolchain(Compilation &C, const LinkInputs &Inputs) {
  clang::DiagnosticsEngine &Diags = C.getDriver().getDiags();
  for (const auto &[Path, Version] : Inputs.OfOtherLLVM)
    Diags.Report(Diags.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                       "'%0' holds offload code of LLVM %1, "
                                       "which the LLVM %2 toolchain cannot "
                                       "link; compile it again%select{|, or "
                                       "link it with the LLVM %1 toolchain "
                                       "('scripts/build --llvm %1')}3"))
        << Path << Version << LLVM_VERSION_MAJOR
        << is_contained({19U, 22U}, Version);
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

  LinkInputs Inputs = LinkInputs::read(Link->getArguments());
  refuseOtherToolchain(C, Inputs);
  Inputs.ObjectsHoldDeviceCode |= any_of(C.getJobs(), [](const Command &Job) {
    return Job.getSource().isDeviceOffloading(Action::OFK_OpenMP) &&
           Job.getCreator().getToolChain().getTriple().isAMDGCN();
  });
  if (!Inputs.holdDeviceCode()) {
    JobEdit Edit(C, *Link);
    serveSharedLibraries(Edit, Inputs, Files);
    return nullptr;
  }

  if (!isOffloadLink(*Link))
    putUnderWrapper(C, *Link);
  JobEdit Edit(C, *Link);
  if (Inputs.CallFortranRuntime && !C.getDriver().IsFlangMode() &&
      !C.getArgs().hasArg(options::OPT_r))
    addFortranRuntime(C, Edit);
  if (!Inputs.ObjectsHoldDeviceCode)
    device_link::askForArchs(C, Edit, Inputs.ArchiveArchs);
  addMissingRuntimes(C, Edit, Files);
  return &*Link;
}

void omptarget_asan::useOurLibraries(JobEdit &Link, const Installation &Files) {
  StringRef SharedASanDir;
  for (const char *&Arg : Link.args()) {
    StringRef Name = sys::path::filename(Arg);
    if (Arg[0] == '-')
      continue;
    if (Name.starts_with("libomptarget.so"))
      Arg = Link.save(Files.stubDir() + "/libomptarget.so");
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
  Link.prepend("-L" + Files.stubDir());
}
