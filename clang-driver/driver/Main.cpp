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

#include "ClangVersion.h"
#include "CommandLine.h"
#include "FlangCommand.h"
#include "Installation.h"
#include "JobEditor.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

namespace {
/// Drops those of Clang's diagnostics that would mislead.
class DriverDiagnosticPrinter : public clang::TextDiagnosticPrinter {
public:
  using TextDiagnosticPrinter::TextDiagnosticPrinter;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    // Clang misses them once for each device job.
    if (Info.getID() == clang::diag::err_drv_no_rocm_device_lib &&
        std::exchange(MissedDeviceLibraries, true))
      return;
    if (!IsExternalMode || !refusesSanitizer(Info))
      TextDiagnosticPrinter::HandleDiagnostic(Level, Info);
  }

  /// We then decide which sanitizers a GPU gets.
  bool IsExternalMode = false;

private:
  static bool refusesSanitizer(const clang::Diagnostic &Info) {
    if (!is_contained(UnsupportedSanitizerDiagnostics, Info.getID()))
      return false;
    SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    return Text.str().contains("'-fsanitize") &&
           (Text.str().contains("'amdgcn") || Text.str().contains("'gfx"));
  }

  bool MissedDeviceLibraries = false;
};
} // namespace

/// Stands in for the compiler that the stock driver has built in.
static int runStockClang(SmallVectorImpl<const char *> &Args) {
  SmallVector<StringRef, 64> Command(Args.begin(), Args.end());
  Command.front() = Command[1] == "-fc1" ? Installation::stockFlang()
                                         : Installation::stockClang();
  std::string Message;
  int Status = sys::ExecuteAndWait(Command.front(), Command, std::nullopt, {},
                                   0, 0, &Message);
  if (Status < 0)
    WithColor::error(errs(), "clang")
        << Command.front() << ": " << Message << '\n';
  return Status;
}

/// Adds our part to what Clang has printed for --help or --version.
static void printOurPart(const opt::ArgList &Args) {
  if (Args.hasArg(options::OPT_help, options::OPT__help_hidden))
    Flags::printHelp(outs());
  else if (Args.hasArg(options::OPT__version))
    outs() << "omptarget-asan version " PROJECT_VERSION
              " (LLVM " LLVM_VERSION_STRING ")\n";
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

  SmallVector<const char *, 64> Args(Argv, Argv + Argc);
  if (Argc > 1 &&
      (StringRef(Argv[1]).starts_with("-cc1") || StringRef(Argv[1]) == "-fc1"))
    return runStockClang(Args) ? 1 : 0;
  StringRef Name = sys::path::filename(Argv[0]);
  if (Error E = expandResponseFiles(Args, /*ClangCLMode=*/false, Allocator)) {
    WithColor::error(errs(), Name) << toString(std::move(E)) << '\n';
    return 1;
  }

  StringSet<> Overrides;
  applyOverrides(Args,
                 Name.contains("flang") ? "FCC_OVERRIDE_OPTIONS"
                                        : "CCC_OVERRIDE_OPTIONS",
                 Overrides);

  DiagnosticSettings Settings(Args);
  DriverDiagnosticPrinter Printer(errs(), Settings.get());
  Printer.setPrefix(Name.str());
  clang::DiagnosticsEngine Diags(new clang::DiagnosticIDs, Settings.get(),
                                 &Printer, /*ShouldOwnClient=*/false);
  Settings.applyTo(Diags);

  Installation Files(Argv[0]);
  ParsedClangName Parsed = ToolChain::getTargetAndModeFromProgramName(Name);
  CommandLine Line = divideCommandLine(Parsed, ArrayRef(Args).drop_front(),
                                       Files, Allocator, Diags);
  if (Diags.hasErrorOccurred())
    return 1;
  Printer.IsExternalMode = Line.IsExternalMode;

  StringRef Stock = Installation::stockClang();
  if (Line.IsFlang) {
    Stock = Installation::stockFlang();
    if (!sys::fs::can_execute(Stock)) {
      WithColor::error(errs(), Name)
          << Stock << " is missing. Install Flang " << LLVM_VERSION_MAJOR
          << " there, as Debian's package flang-" << LLVM_VERSION_MAJOR
          << " does.\n";
      return 1;
    }
    // For the intrinsic COMPILER_OPTIONS.
    setenv("FLANG_COMPILER_OPTIONS_STRING",
           join(SmallVector<StringRef>(Args.begin(), Args.end()), " ").c_str(),
           1);
  }
  Driver D(Stock, sys::getDefaultTargetTriple(), Diags,
           Line.IsFlang ? "flang LLVM compiler" : "clang LLVM compiler",
           Line.ClangFiles);
  D.setTargetAndMode(Parsed);
  // Only a job that is known to be a process is given a response file.
  if (sys::commandLineFitsWithinSystemLimits(Installation::stockClang(), Args))
    D.CC1Main = runStockClang;

  Args.truncate(1);
  append_range(Args, Line.ClangArgs);
  std::unique_ptr<Compilation> C(D.BuildCompilation(Args));
  if (!C || C->containsError())
    return 1;
  // The engine also counts the errors that were dropped.
  if (!Printer.getNumErrors())
    Diags.Reset(/*soft=*/true);
  printOurPart(C->getArgs());
  if (Line.IsFlang)
    Line.ForFlang.addTo(*C);
  editJobs(*C, Line.Ours, Files);
  if (Line.IsFlang && Line.IsExternalMode)
    superviseFlang(*C, /*HidesVersionWarning=*/Line.ChoosesOpenMPVersion);
  return execute(D, *C);
}
