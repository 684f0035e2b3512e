//===- JobEditor.cpp - Edits the stock compilation's jobs -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JobEditor.h"
#include "Flags.h"
#include "Installation.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Job.h"
#include "clang/Driver/Options.h"
#include "clang/Driver/Tool.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

namespace {

/// A job's arguments, which are written back when the edit ends.
class JobEdit {
public:
  JobEdit(const Compilation &C, Command &Job)
      : C(C), Job(Job), Args(Job.getArguments()) {}
  JobEdit(const JobEdit &) = delete;
  ~JobEdit() { Job.replaceArguments(std::move(Args)); }

  void append(const Twine &Arg) {
    Args.push_back(C.getArgs().MakeArgString(Arg));
  }
  void appendLLVMOption(const Twine &Option) {
    append("-mllvm");
    append(Option);
  }
  void prepend(const Twine &Arg) {
    Args.insert(Args.begin(), C.getArgs().MakeArgString(Arg));
  }
  void removeAll(StringRef Prefix) {
    erase_if(Args, [&](StringRef Arg) { return Arg.starts_with(Prefix); });
  }
  bool has(StringRef Prefix) const {
    return any_of(Args, [&](StringRef Arg) { return Arg.starts_with(Prefix); });
  }

private:
  const Compilation &C;
  Command &Job;
  opt::ArgStringList Args;
};

class JobEditor {
public:
  JobEditor(Compilation &C, const Flags &F, const Installation &Files)
      : C(C), F(F), Files(Files) {}

  void run();

private:
  bool offloadsToAMDGPU() const;
  bool mentionsAddressSanitizer() const;
  void refuseUnsupportedModes();
  void editCompile(JobEdit &Edit);
  void editDeviceCompile(JobEdit &Edit);
  void editLink(JobEdit &Edit);

  Compilation &C;
  const Flags &F;
  const Installation &Files;
};

} // namespace

static bool isCompile(const Command &Job) {
  return !Job.getArguments().empty() &&
         StringRef(Job.getArguments()[0]) == "-cc1";
}

static bool isDeviceCompile(const Command &Job) {
  return isCompile(Job) &&
         Job.getSource().isDeviceOffloading(Action::OFK_OpenMP) &&
         Job.getCreator().getToolChain().getTriple().isAMDGCN();
}

static bool isHostCompile(const Command &Job) {
  return isCompile(Job) &&
         Job.getSource().getOffloadingDeviceKind() == Action::OFK_None;
}

static bool sanitizesAddresses(ArrayRef<const char *> Args) {
  return any_of(Args, [](StringRef Arg) {
    return Arg.consume_front("-fsanitize=") &&
           is_contained(split(Arg, ','), "address");
  });
}

bool JobEditor::offloadsToAMDGPU() const {
  return any_of(
      make_range(C.getOffloadToolChains<Action::OFK_OpenMP>()),
      [](const auto &Entry) { return Entry.second->getTriple().isAMDGCN(); });
}

bool JobEditor::mentionsAddressSanitizer() const {
  opt::ArgStringList Args;
  for (const opt::Arg *A : C.getInputArgs().filtered(options::OPT_fsanitize_EQ,
                                                     options::OPT_Xarch_device))
    A->render(C.getInputArgs(), Args);
  return sanitizesAddresses(Args);
}

/// Checks are placed by the full LTO of the device link, which these bypass.
void JobEditor::refuseUnsupportedModes() {
  const Driver &D = C.getDriver();
  auto Refuse = [&](StringRef Flag) {
    D.Diag(D.getDiags().getCustomDiagID(
        clang::DiagnosticsEngine::Error,
        "'%0' cannot be used with '-fsanitize=address' on AMDGPU, whose checks "
        "are placed by a full device link"))
        << Flag;
  };
  if (C.getArgs().hasFlag(options::OPT_fopenmp_target_jit,
                          options::OPT_fno_openmp_target_jit, false))
    Refuse("-fopenmp-target-jit");
  else if (D.getLTOMode(/*IsOffload=*/true) == LTOK_Thin)
    Refuse("-foffload-lto=thin");
}

void JobEditor::editCompile(JobEdit &Edit) {
  // -load makes the plugin's options known.
  Edit.append("-load");
  Edit.append(Files.passPlugin());
  Edit.append("-fpass-plugin=" + Files.passPlugin());

  // Without line tables Clang gives libomptarget no names and no locations.
  if (!Edit.has("-debug-info-kind=") && !C.getArgs().hasArg(options::OPT_g0)) {
    Edit.append("-debug-info-kind=line-tables-only");
    Edit.append("-dwarf-version=5");
  }
}

void JobEditor::editDeviceCompile(JobEdit &Edit) {
  // The host's other sanitizers have no device runtime.
  for (StringRef Prefix : {"-fsanitize=", "-fsanitize-recover=",
                           "-fsanitize-trap=", "-fsanitize-coverage"})
    Edit.removeAll(Prefix);
  // The front end still applies ignorelists, attributes and __has_feature, but
  // the stock pass is left nothing to do.
  Edit.append("-fsanitize=address");
  Edit.appendLLVMOption("-asan-globals=0");
  Edit.appendLLVMOption("-asan-constructor-kind=none");
  // They name variables when there is no full debug information.
  Edit.removeAll("-discard-value-names");
  if (!F.LDS.empty())
    Edit.appendLLVMOption("-omptarget-asan-lds=" + F.LDS);
}

/// Only the inputs tell whether a link is sanitized, so every link is ready to.
void JobEditor::editLink(JobEdit &Edit) {
  // The program's own functions stay unoptimized, but the hooks and the OpenMP
  // runtime get registers, and run seven times faster.
  if (Edit.has("--opt-level=O0") && mentionsAddressSanitizer()) {
    Edit.removeAll("--opt-level=");
    Edit.prepend("--opt-level=O1");
  }
  Edit.prepend("-L" + Files.libraryDir());
  Edit.append("-rpath");
  Edit.append(Files.libraryDir());
  Edit.append("--offload-opt=-load-pass-plugin=" + Files.passPlugin());
  Edit.append("--offload-opt=-omptarget-asan-hooks=" + Files.hookBitcode());
  if (!F.LDS.empty())
    Edit.append("--offload-opt=-omptarget-asan-lds=" + F.LDS);
}

void JobEditor::run() {
  if (!offloadsToAMDGPU() && !C.getArgs().hasArg(options::OPT_offload_link))
    return;

  auto IsChecked = [](const Command &Job) {
    return isDeviceCompile(Job) && sanitizesAddresses(Job.getArguments());
  };
  bool HasChecks = any_of(C.getJobs(), IsChecked);
  if (HasChecks)
    refuseUnsupportedModes();

  for (Command &Job : C.getJobs()) {
    JobEdit Edit(C, Job);
    if (isCompile(Job)) {
      Edit.append("-internal-isystem");
      Edit.append(Files.includeDir());
    }
    if (isa<LinkerWrapperJobAction>(Job.getSource())) {
      editLink(Edit);
    } else if (IsChecked(Job)) {
      editCompile(Edit);
      editDeviceCompile(Edit);
    } else if (HasChecks && isHostCompile(Job)) {
      editCompile(Edit);
    }
  }
}

void omptarget_asan::editJobs(Compilation &C, const Flags &F,
                              const Installation &Files) {
  JobEditor(C, F, Files).run();
}
