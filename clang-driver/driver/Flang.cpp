//===- Flang.cpp - Sanitizer flags for Flang ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Flang.h"
#include "ClangVersion.h"
#include "Installation.h"
#include "JobEdit.h"
#include "OffloadLink.h"
#include "clang/Driver/SanitizerArgs.h"
#include "clang/Driver/Tool.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

static bool isSanitizerFlag(StringRef Flag) {
  return Flag.starts_with("-fsanitize") || Flag.starts_with("-fno-sanitize") ||
         is_contained({"-fgpu-sanitize", "-fno-gpu-sanitize", "-shared-libsan",
                       "-shared-libasan", "-static-libsan", "-static-libasan"},
                      Flag);
}

void FlangSanitizers::extract(SmallVectorImpl<const char *> &Args,
                              const opt::InputArgList &Parsed) {
  for (const opt::Arg *A : Parsed) {
    bool IsForHost = A->getOption().matches(options::OPT_Xarch_host),
         IsForDevice = A->getOption().matches(options::OPT_Xarch_device);
    const char *&Flag = Args[A->getIndex() + (IsForHost || IsForDevice)];
    if (!Flag || !isSanitizerFlag(Flag))
      continue;
    if (!IsForDevice)
      Host.push_back(Flag);
    if (!IsForHost)
      Device.push_back(Flag);
    Args[A->getIndex()] = Flag = nullptr;
  }
  erase(Args, nullptr);
}

bool omptarget_asan::runsFlang(const Command &Job) {
  return !Job.getArguments().empty() &&
         StringRef(Job.getArguments()[0]) == "-fc1";
}

bool omptarget_asan::isFortranCompile(const Command &Job) {
  return runsFlang(Job) &&
         !types::isLLVMIR(Job.getInputInfos().front().getType());
}

/// Gives \p Job those of \p Flags that our passes can follow.
static void sanitize(Compilation &C, Command &Job, const opt::ArgList &Flags) {
  const ToolChain &Host = C.getDefaultToolChain();
  opt::ArgStringList Args;
  SanitizerArgs(Host, Flags, /*DiagnoseErrors=*/false)
      .addArgs(Host, Flags, Args, types::TY_C);
  JobEdit Edit(C, Job);
  for (StringRef Arg : Args) {
    auto [Flag, Values] = Arg.split('=');
    if (Flag == "-fsanitize-ignorelist")
      Edit.append(Arg);
    else if ((Flag == "-fsanitize" || Flag == "-fsanitize-recover") &&
             is_contained(split(Values, ','), "address"))
      Edit.append(Flag + "=address");
  }
  // ASan follows them for the stacks of allocations.
  if (Edit.has("-fsanitize=") && &Job.getCreator().getToolChain() == &Host)
    Edit.append("-mframe-pointer=all");
}

static void linkRuntimes(Compilation &C, Command &Link,
                         ArrayRef<const char *> Flags) {
  opt::ArgStringList Args(Flags);
  for (const opt::Arg *A :
       C.getArgs().filtered(options::OPT_shared, options::OPT_static))
    A->render(C.getArgs(), Args);
  opt::InputArgList Parsed = parseArguments(Args);
  opt::ArgStringList Runtimes;
  addSanitizerRuntimes(C.getDefaultToolChain(), Parsed, Runtimes);

  // They must precede the program's own files.
  JobEdit Edit(C, Link);
  auto *Output = find(Edit.args(), StringRef("-o"));
  for (const char *&Arg : Runtimes)
    Arg = Edit.save(Arg);
  Edit.args().insert(Output + 2, Runtimes.begin(), Runtimes.end());
}

static void warnOfOtherSanitizers(const Compilation &C,
                                  const opt::ArgList &Flags) {
  clang::DiagnosticsEngine &Diags = C.getDriver().getDiags();
  for (const std::string &Name :
       Flags.getAllArgValues(options::OPT_fsanitize_EQ))
    if (Name != "address" && Name != "leak")
      Diags.Report(
          Diags.getCustomDiagID(clang::DiagnosticsEngine::Warning,
                                "'-fsanitize=%0' does not check Fortran code"))
          << Name;
}

void FlangSanitizers::addTo(Compilation &C) const {
  opt::InputArgList ForHost = parseArguments(Host),
                    ForDevice = parseArguments(Device);
  for (const opt::ArgList *Flags : {&ForHost, &ForDevice}) {
    for (const opt::Arg *A : Flags->filtered(options::OPT_UNKNOWN))
      C.getDriver().Diag(clang::diag::err_drv_unknown_argument)
          << A->getAsString(*Flags);
    // Only a link that knows of the checks optimizes their hooks.
    if (SanitizerArgs(C.getDefaultToolChain(), *Flags).needsAsanRt())
      C.getArgs().AddJoinedArg(
          nullptr, getDriverOptTable().getOption(options::OPT_fsanitize_EQ),
          "address");
    if (C.getDriver().getDiags().hasErrorOccurred())
      return;
  }
  if (any_of(C.getJobs(), isFortranCompile))
    warnOfOtherSanitizers(C, ForHost);

  bool ChecksGPU = ForDevice.hasFlag(options::OPT_fgpu_sanitize,
                                     options::OPT_fno_gpu_sanitize, true);
  for (Command &Job : C.getJobs()) {
    if (isHostLink(Job) && !C.getArgs().hasArg(options::OPT_r))
      linkRuntimes(C, Job, Host);
    else if (!isFortranCompile(Job))
      continue;
    else if (Job.getSource().getOffloadingDeviceKind() == Action::OFK_None)
      sanitize(C, Job, ForHost);
    else if (ChecksGPU &&
             Job.getCreator().getToolChain().getTriple().isAMDGCN())
      sanitize(C, Job, ForDevice);
  }
}

static void respell(JobEdit &Edit, const Installation &Files, bool IsForGPU) {
  bool IsSanitized = false;
  opt::ArgStringList Args = std::exchange(Edit.args(), {});
  for (const char **It = Args.begin(); It != Args.end(); ++It) {
    StringRef Arg = *It;
    if (Arg == "-fsanitize=address")
      IsSanitized = true;
    else if (Arg == "-fsanitize-recover=address")
      Edit.appendLLVMOption("-asan-recover");
    else if (Arg.consume_front("-fsanitize-ignorelist="))
      Edit.appendLLVMOption("-omptarget-asan-ignorelist=" + Arg);
    else if (Arg == "-fsanitize-address-destructor=none")
      Edit.appendLLVMOption("-asan-destructor-kind=none");
    else if (Arg == "-isystem")
      ++It;
    else if (!Arg.starts_with("-fdepfile-entry="))
      Edit.args().push_back(*It);
  }

  std::string Plugin = "-fpass-plugin=" + Files.passPlugin();
  if (IsSanitized || IsForGPU)
    Edit.appendOnce(Plugin);
  if (auto *Flag = find(Args, StringRef("-fopenmp-host-ir-file-path"));
      IsSanitized && Flag != Args.end())
    Edit.appendLLVMOption(Twine("-omptarget-asan-host-module=") + Flag[1]);
  if (Edit.has(Plugin))
    Edit.appendLLVMOption(IsSanitized ? "-omptarget-asan-flang=sanitize"
                          : IsForGPU  ? "-omptarget-asan-flang=repair"
                                      : "-omptarget-asan-flang=describe");
}

/// Only from -O1 on does Flang expand array assignment and intrinsics such as
/// sum, which then need no runtime and are checked at their own line. LLVM's
/// optimizer still stays off.
static void expandIntrinsics(JobEdit &Edit) {
  if (Edit.has("-O") && !Edit.has("-O0"))
    return;
  Edit.removeAll("-O0");
  Edit.append("-O1");
  Edit.appendLLVMOption("-omptarget-asan-unoptimized");
}

void omptarget_asan::respellForFlang(Compilation &C,
                                     const Installation &Files) {
  for (Command &Job : C.getJobs()) {
    JobEdit Edit(C, Job);
    // Under -save-temps the driver takes Flang for an assembler.
    if (Edit.has("-cc1as"))
      Job.replaceExecutable(Edit.save(Installation::stockClang()));
    if (!isFortranCompile(Job))
      continue;
    bool IsForGPU = Job.getCreator().getToolChain().getTriple().isAMDGCN();
    respell(Edit, Files, IsForGPU);
    if (IsForGPU)
      expandIntrinsics(Edit);
  }
}
