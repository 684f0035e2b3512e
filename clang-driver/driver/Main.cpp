//===- Main.cpp - Our clang and clang++ -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang's driver library builds the stock compilation, we edit its jobs, and
// the stock tools run them.
//
//===----------------------------------------------------------------------===//

#include "Flags.h"
#include "Installation.h"
#include "JobEditor.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Options.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

using ArgVector = SmallVector<const char *, 64>;

/// Stands in for the compiler that the stock driver has built in.
static int runStockClang(SmallVectorImpl<const char *> &Args) {
  SmallVector<StringRef, 64> Command(Args.begin(), Args.end());
  Command.front() = Installation::stockClang();
  std::string Message;
  int Status = sys::ExecuteAndWait(Command.front(), Command, std::nullopt, {},
                                   0, 0, &Message);
  if (Status < 0)
    WithColor::error(errs(), "clang")
        << Command.front() << ": " << Message << '\n';
  return Status;
}

/// Whether OpenMP offloading would need device libraries that the user has not
/// pointed to. Clang's own search finds none, or ones too old for recent GPUs.
static bool needsDeviceLibraries(ArrayRef<const char *> Args) {
  unsigned MissingIndex, MissingCount;
  opt::InputArgList Parsed = getDriverOptTable().ParseArgs(
      Args.drop_front(), MissingIndex, MissingCount,
      opt::Visibility(options::ClangOption));
  return Parsed.hasArg(options::OPT_fopenmp, options::OPT_fopenmp_EQ) &&
         Parsed.hasArg(options::OPT_offload_arch_EQ,
                       options::OPT_fopenmp_targets_EQ) &&
         !Parsed.hasArg(options::OPT_rocm_path_EQ,
                        options::OPT_rocm_device_lib_path_EQ) &&
         !sys::Process::GetEnv("ROCM_PATH") &&
         !sys::Process::GetEnv("HIP_DEVICE_LIB_PATH");
}

static int execute(Driver &D, Compilation &C) {
  SmallVector<std::pair<int, const Command *>, 4> Failures;
  int Status = D.ExecuteCompilation(C, Failures);
  if (!Status && !Failures.empty())
    Status = Failures.front().first;
  return Status < 0 ? 1 : Status;
}

int main(int Argc, char **Argv) {
  InitializeAllTargets();
  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);

  ArgVector Args(Argv, Argv + Argc);
  if (Argc > 1 && StringRef(Argv[1]).starts_with("-cc1"))
    return runStockClang(Args) ? 1 : 0;
  StringRef Name = sys::path::filename(Argv[0]);
  if (Error E = expandResponseFiles(Args, /*ClangCLMode=*/false, Allocator)) {
    WithColor::error(errs(), Name) << toString(std::move(E)) << '\n';
    return 1;
  }

  IntrusiveRefCntPtr<clang::DiagnosticOptions> DiagOptions =
      clang::CreateAndPopulateDiagOpts(Args);
  clang::TextDiagnosticPrinter Printer(errs(), DiagOptions.get());
  Printer.setPrefix(Name.str());
  clang::DiagnosticsEngine Diags(new clang::DiagnosticIDs, DiagOptions,
                                 &Printer,
                                 /*ShouldOwnClient=*/false);
  clang::ProcessWarningOptions(Diags, *DiagOptions, /*ReportDiags=*/false);

  Installation Files(Argv[0]);
  Flags OurFlags = extractFlags(Args, Diags);
  if (needsDeviceLibraries(Args))
    Args.insert(
        Args.begin() + 1,
        {"--start-no-unused-arguments",
         Saver.save("--rocm-device-lib-path=" + Files.deviceLibraryDir())
             .data(),
         "--end-no-unused-arguments"});

  Driver D(Installation::stockClang(), sys::getDefaultTargetTriple(), Diags);
  ParsedClangName Parsed = ToolChain::getTargetAndModeFromProgramName(Name);
  D.setTargetAndMode(Parsed);
  if (Parsed.DriverMode)
    Args.insert(Args.begin() + 1, Parsed.DriverMode);
  D.CC1Main = runStockClang;

  std::unique_ptr<Compilation> C(D.BuildCompilation(Args));
  if (!C || C->containsError())
    return 1;
  editJobs(*C, OurFlags, Files);
  return execute(D, *C);
}
