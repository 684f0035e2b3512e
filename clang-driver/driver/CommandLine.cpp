//===- CommandLine.cpp - What Clang's driver is given ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CommandLine.h"
#include "ClangVersion.h"
#include "ConfigFiles.h"
#include "Installation.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

using ArgVector = SmallVectorImpl<const char *>;

/// The position of the flag that \p A is, or that it hands to the device.
static unsigned indexOfFlag(const opt::Arg &A) {
  return A.getIndex() + (A.getOption().matches(options::OPT_Xarch_device) ||
                         A.getOption().matches(options::OPT_Xarch__));
}

/// Moves our flags from \p Args to \p Ours.
static void extractFlags(ArgVector &Args, Flags &Ours,
                         clang::DiagnosticsEngine &Diags) {
  opt::InputArgList Parsed = parseArguments(Args);
  for (const opt::Arg *A :
       Parsed.filtered(options::OPT_UNKNOWN, options::OPT_Xarch_device))
    if (Ours.parse(Args[indexOfFlag(*A)], Diags))
      Args[A->getIndex()] = Args[indexOfFlag(*A)] = nullptr;
  erase(Args, nullptr);
}

/// Keeps Clang from calling the arguments in [Begin, End) unused.
static void claim(ArgVector &Args, unsigned Begin, unsigned End) {
  Args.insert(Args.begin() + End, "--end-no-unused-arguments");
  Args.insert(Args.begin() + Begin, "--start-no-unused-arguments");
}

/// A build gives the device's flags to links and to host-only files as well.
/// And without xnack+, Clang finds no use for any in a HIP device compilation.
static bool isToBeClaimed(const opt::Arg &A, StringRef Flag,
                          const Flags &Ours) {
  if (Flag == "-fgpu-sanitize" || Flag == "-fno-gpu-sanitize")
    return true;
  return (Flag.starts_with("-fsanitize") ||
          Flag.starts_with("-fno-sanitize")) &&
         (Ours.asksForExternal() || indexOfFlag(A) != A.getIndex());
}

static void claimSanitizerFlags(ArgVector &Args, const Flags &Ours) {
  opt::InputArgList Parsed = parseArguments(Args);
  SmallVector<const opt::Arg *> Unclaimed;
  bool UserClaims = false;
  for (const opt::Arg *A : Parsed) {
    if (A->getOption().matches(options::OPT_start_no_unused_arguments))
      UserClaims = true;
    else if (A->getOption().matches(options::OPT_end_no_unused_arguments))
      UserClaims = false;
    else if (!UserClaims && isToBeClaimed(*A, Args[indexOfFlag(*A)], Ours))
      Unclaimed.push_back(A);
  }
  for (const opt::Arg *A : reverse(Unclaimed))
    claim(Args, A->getIndex(), indexOfFlag(*A) + 1);
}

static bool offloadsOpenMP(const opt::ArgList &Args, const Flags &Ours) {
  return Args.hasArg(options::OPT_fopenmp, options::OPT_fopenmp_EQ) &&
         Args.hasArg(options::OPT_offload_arch_EQ,
                     options::OPT_fopenmp_targets_EQ) &&
         !Ours.asksForStock();
}

/// Given -fno-gpu-sanitize, Clang 22 drops every argument of a HIP device
/// compilation. This says the same in another way.
static void respellNoGPUSanitize(ArgVector &Args) {
  opt::InputArgList Parsed = parseArguments(Args);
  if (!Parsed.hasArg(options::OPT_offload_arch_EQ) ||
      Parsed.hasFlag(options::OPT_fgpu_sanitize, options::OPT_fno_gpu_sanitize,
                     true))
    return;
  const opt::Arg *Inputs = Parsed.getLastArg(options::OPT__DASH_DASH);
  Args.insert(Inputs ? Args.begin() + Inputs->getIndex() : Args.end(),
              {"-fgpu-sanitize", "-Xarch_device", "-fno-sanitize=all"});
}

/// Whether our jobs would need device libraries that the user has not pointed
/// to. Clang's own search finds none, ones too old for recent GPUs, or ones too
/// new to read.
static bool needsDeviceLibraries(const opt::ArgList &Args) {
  return !Args.hasArg(options::OPT_rocm_device_lib_path_EQ) &&
         !sys::Process::GetEnv("HIP_DEVICE_LIB_PATH");
}

/// Clang would ask for a triple instead, which does not help.
static void diagnoseUnknownGPUs(const opt::ArgList &Args,
                                clang::DiagnosticsEngine &Diags) {
  for (StringRef List : Args.getAllArgValues(options::OPT_offload_arch_EQ)) {
    for (StringRef Target : split(List, ',')) {
      StringRef GPU = Target.split(':').first;
      if (GPU.starts_with("gfx") &&
          AMDGPU::parseArchAMDGCN(GPU) == AMDGPU::GK_NONE)
        Diags.Report(Diags.getCustomDiagID(
            clang::DiagnosticsEngine::Error,
            "LLVM " LLVM_VERSION_STRING
            " does not know the GPU '%0'; remove it from '--offload-arch'"))
            << GPU;
    }
  }
}

CommandLine omptarget_asan::divideCommandLine(const ParsedClangName &Name,
                                              ArrayRef<const char *> Args,
                                              const Installation &Files,
                                              BumpPtrAllocator &Allocator,
                                              clang::DiagnosticsEngine &Diags) {
  CommandLine Result;
  ArgVector &ClangArgs = Result.ClangArgs;
  if (Name.DriverMode)
    ClangArgs.push_back(Name.DriverMode);
  append_range(ClangArgs, Args);

  Result.IsFlang =
      SupportsFlang && getDriverMode(Name.ModeSuffix, ClangArgs) == "flang";
  auto Extract = [&](ArgVector &From) {
    size_t Before = From.size();
    extractFlags(From, Result.Ours, Diags);
    if (Result.IsFlang)
      Result.ForFlang.extract(From, parseArguments(From));
    return From.size() != Before;
  };

  SmallVector<const char *> All;
  SmallVector<ConfigFile, 2> Edited;
  for (ConfigFile &File :
       readConfigFiles(Name, parseArguments(ClangArgs), Allocator)) {
    if (Extract(File.Args))
      Edited.push_back(File);
    append_range(All, File.Args);
  }
  Result.ClangFiles = overlayConfigFiles(Edited);
  Extract(ClangArgs);
  append_range(All, ClangArgs);
  Result.Ours.diagnoseConflicts(Diags);

  if (Result.IsFlang && Result.Ours.asksForStock() && !Result.ForFlang.empty())
    Diags.Report(
        Diags.getCustomDiagID(clang::DiagnosticsEngine::Error,
                              "Flang has no sanitizer of its own; remove "
                              "'-fsanitize-address-gpu-runtime=stock'"));
  if (Result.Ours.asksForExternal())
    respellNoGPUSanitize(ClangArgs);
  if (!Result.Ours.asksForStock())
    claimSanitizerFlags(ClangArgs, Result.Ours);
  opt::InputArgList Parsed = parseArguments(All);
  if (offloadsOpenMP(Parsed, Result.Ours))
    diagnoseUnknownGPUs(Parsed, Diags);
  // Flang's default is OpenMP 3.1, which has no `target`.
  Result.ChoosesOpenMPVersion = Result.IsFlang &&
                                offloadsOpenMP(Parsed, Result.Ours) &&
                                !Parsed.hasArg(options::OPT_fopenmp_version_EQ);
  if (Result.ChoosesOpenMPVersion)
    ClangArgs.insert(ClangArgs.begin(), "-fopenmp-version=52");
  Result.IsExternalMode =
      Result.Ours.asksForExternal() || offloadsOpenMP(Parsed, Result.Ours);
  if (!Result.IsExternalMode || !needsDeviceLibraries(Parsed))
    return Result;
  if (std::optional<std::string> Folder = Files.deviceLibraryDir(
          Parsed.getLastArgValue(options::OPT_rocm_path_EQ))) {
    StringRef Flag =
        StringSaver(Allocator).save("--rocm-device-lib-path=" + *Folder);
    ClangArgs.insert(ClangArgs.begin(), Flag.data());
    if (!Result.IsFlang)
      claim(ClangArgs, 0, 1);
  }
  return Result;
}
