//===- JobEditor.cpp - Edits the stock compilation's jobs -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenMP with our runtime gets its checks at the device link. All other device
// code gets them per file, from LLVM's own pass, as calls of the stable hooks.
//
//===----------------------------------------------------------------------===//

#include "JobEditor.h"
#include "CallerRuntime.h"
#include "ClangVersion.h"
#include "DeviceLink.h"
#include "Flags.h"
#include "Flang.h"
#include "Installation.h"
#include "JobEdit.h"
#include "OffloadLink.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/SanitizerArgs.h"
#include "clang/Driver/Tool.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang::driver;
using namespace llvm;
using namespace omptarget_asan;

namespace {

/// As \p Stock, but with AddressSanitizer.
class SanitizingToolChain : public ToolChain {
public:
  SanitizingToolChain(const ToolChain &Stock, const opt::ArgList &Args)
      : ToolChain(Stock.getDriver(), Stock.getTriple(), Args), Stock(Stock) {}

  clang::SanitizerMask getSupportedSanitizers() const override {
    return Stock.getSupportedSanitizers() | clang::SanitizerKind::Address;
  }
  bool isPICDefault() const override { return Stock.isPICDefault(); }
  bool isPICDefaultForced() const override {
    return Stock.isPICDefaultForced();
  }
  bool isPIEDefault(const opt::ArgList &Args) const override {
    return Stock.isPIEDefault(Args);
  }

private:
  const ToolChain &Stock;
};

class JobEditor {
public:
  JobEditor(Compilation &C, const Flags &F, const Installation &Files)
      : C(C), F(F), Files(Files), Diags(C.getDriver().getDiags()) {}

  void run();

private:
  template <Action::OffloadKind Kind> bool offloadsToAMDGPU() const;
  bool isExternalMode() const;
  bool mentionsAddressSanitizer() const;
  void refuseUnsupportedModes();
  void restoreSanitizers(Command &Job);

  void loadPasses(JobEdit &Edit);
  void prepareForLateChecks(JobEdit &Edit);
  void checkLate(JobEdit &Edit);
  void checkPerFile(JobEdit &Edit);
  void chooseHooks(JobEdit &Edit);
  void editOffloadLink(JobEdit &Edit);
  void editForBounds();
  void addChecks(ArrayRef<StringRef> Families);

  Compilation &C;
  const Flags &F;
  const Installation &Files;
  clang::DiagnosticsEngine &Diags;
  std::optional<CallerRuntime> Runtime;
};

} // namespace

static bool isCompile(const Command &Job) {
  return (!Job.getArguments().empty() &&
          StringRef(Job.getArguments()[0]) == "-cc1") ||
         isFortranCompile(Job);
}

static bool isForAMDGPU(const Command &Job) {
  return Job.getCreator().getToolChain().getTriple().isAMDGCN();
}

static bool isHostCompile(const Command &Job) {
  return isCompile(Job) && !isForAMDGPU(Job) &&
         Job.getSource().getOffloadingDeviceKind() == Action::OFK_None;
}

static bool isOpenMPDeviceJob(const Command &Job) {
  return Job.getSource().isDeviceOffloading(Action::OFK_OpenMP);
}

/// HIP's link actions also run llvm-link and the bundler.
static bool isDirectDeviceLink(const Command &Job) {
  return isForAMDGPU(Job) && isa<LinkJobAction>(Job.getSource()) &&
         sys::path::filename(Job.getExecutable()).contains("lld");
}

static bool sanitizesAddresses(ArrayRef<const char *> Args,
                               StringRef Flag = "-fsanitize=") {
  return any_of(Args, [&](StringRef Arg) {
    return Arg.consume_front(Flag) && is_contained(split(Arg, ','), "address");
  });
}

static bool isCheckedCompile(const Command &Job) {
  return isCompile(Job) && isForAMDGPU(Job) &&
         sanitizesAddresses(Job.getArguments());
}

/// Whether the user's input is LLVM IR, and not just a file of -save-temps.
static bool startsFromIR(const Action &A) {
  return A.getInputs().empty() ? types::isLLVMIR(A.getType())
                               : startsFromIR(*A.getInputs().front());
}

/// The host's other sanitizers have no device runtime.
static void keepOnlyAddressSanitizer(JobEdit &Edit) {
  for (StringRef Prefix :
       {"-fsanitize=", "-fsanitize-recover=", "-fsanitize-trap=",
        "-fsanitize-merge=", "-fsanitize-coverage"})
    Edit.removeAll(Prefix);
  Edit.append("-fsanitize=address");
}

/// Of an unchecked compilation's sanitizers, only those that trap can be
/// linked.
static void keepOnlyTrappingSanitizers(JobEdit &Edit) {
  Edit.removeAll("-fsanitize=");
  Edit.removeAll("-fsanitize-recover=");
  for (StringRef Arg : to_vector(Edit.args()))
    if (Arg.consume_front("-fsanitize-trap="))
      Edit.append("-fsanitize=" + Arg);
}

static void removeLinkedBitcode(JobEdit &Edit, StringRef Name) {
  opt::ArgStringList &Args = Edit.args();
  // NOLINTNEXTLINE(llvm-use-ranges): LLVM 19 has no adjacent_find.
  auto *Found = std::adjacent_find(
      Args.begin(), Args.end(), [&](StringRef Flag, StringRef File) {
        return Flag == "-mlink-bitcode-file" &&
               (File.empty() || sys::path::stem(File).starts_with(Name));
      });
  if (Found != Args.end())
    Args.erase(Found, Found + 2);
}

/// ROCm's runtime needs XNACK and hostcall. Its path is empty if it is missing.
static void removeStockRuntime(JobEdit &Edit) {
  removeLinkedBitcode(Edit, "asanrtl");
  // Only that runtime makes Clang link all of this.
  removeLinkedBitcode(Edit, "ockl");
}

template <Action::OffloadKind Kind> bool JobEditor::offloadsToAMDGPU() const {
  return any_of(
      make_range(C.getOffloadToolChains<Kind>()),
      [](const auto &Entry) { return Entry.second->getTriple().isAMDGCN(); });
}

bool JobEditor::isExternalMode() const {
  // Only the objects of such a link tell what they offload, and where to.
  bool MayLinkOpenMP = C.getArgs().hasArg(options::OPT_offload_link) &&
                       C.getActiveOffloadKinds() == Action::OFK_None;
  if (offloadsToAMDGPU<Action::OFK_OpenMP>() || MayLinkOpenMP)
    return true;
  return F.asksForExternal() &&
         (offloadsToAMDGPU<Action::OFK_HIP>() ||
          C.getDefaultToolChain().getTriple().isAMDGCN());
}

bool JobEditor::mentionsAddressSanitizer() const {
  opt::ArgStringList Args;
  for (const opt::Arg *A : C.getArgs().filtered(options::OPT_fsanitize_EQ,
                                                options::OPT_Xarch_device))
    A->render(C.getArgs(), Args);
  return sanitizesAddresses(Args);
}

/// Our link-time passes run in full LTO, which these bypass.
void JobEditor::refuseUnsupportedModes() {
  auto Refuse = [&](StringRef Flag) {
    Diags.Report(Diags.getCustomDiagID(
        clang::DiagnosticsEngine::Error,
        "'%0' cannot be used with '-fsanitize=address' on AMDGPU, whose checks "
        "need a full device link"))
        << Flag;
  };
  bool IsOffload = !C.getDefaultToolChain().getTriple().isAMDGCN();
  if (C.getArgs().hasFlag(options::OPT_fopenmp_target_jit,
                          options::OPT_fno_openmp_target_jit, false))
    Refuse("-fopenmp-target-jit");
  else if ((IsOffload ? offloadLTOMode(C.getDriver())
                      : C.getDriver().getLTOMode()) == LTOK_Thin)
    Refuse(IsOffload ? "-foffload-lto=thin" : "-flto=thin");
}

/// Clang gives HIP no sanitizer without xnack+, and Clang 22 none to C that is
/// compiled straight for the GPU. This gives them their arguments.
void JobEditor::restoreSanitizers(Command &Job) {
  if (!isCompile(Job) || !isForAMDGPU(Job) || isCheckedCompile(Job) ||
      isOpenMPDeviceJob(Job))
    return;
  const Action &Source = Job.getSource();
  const ToolChain &Stock = Job.getCreator().getToolChain();
  std::unique_ptr<opt::DerivedArgList> Translated(
      Stock.TranslateXarchArgs(C.getArgs(), Source.getOffloadingArch(),
                               Source.getOffloadingDeviceKind(), nullptr));
  const opt::ArgList &Args = Translated ? *Translated : C.getArgs();
  SanitizingToolChain TC(Stock, Args);
  SanitizerArgs Sanitizers(TC, Args, !Diags.hasErrorOccurred());
  if (Sanitizers.needsAsanRt())
    Sanitizers.addArgs(TC, Args, JobEdit(C, Job).args(), types::TY_HIP);
}

void JobEditor::loadPasses(JobEdit &Edit) {
  // -load makes the plugin's options known.
  Edit.append("-load");
  Edit.append(Files.passPlugin());
  Edit.append("-fpass-plugin=" + Files.passPlugin());
}

void JobEditor::prepareForLateChecks(JobEdit &Edit) {
  loadPasses(Edit);
  // Without line tables Clang gives libomptarget no names and no locations.
  // Reports take types from the host's side, so the device's needs no more,
  // except from Flang, whose values have no names.
  if (Edit.has("-debug-info-kind=") || C.getArgs().hasArg(options::OPT_g0))
    return;
  Edit.append(Twine("-debug-info-kind=") +
              (isFortranCompile(Edit.job()) ? "standalone"
               : isForAMDGPU(Edit.job())    ? "line-tables-only"
                                            : "constructor"));
  Edit.append("-dwarf-version=5");
}

void JobEditor::checkLate(JobEdit &Edit) {
  prepareForLateChecks(Edit);
  // The front end still applies ignorelists, attributes and __has_feature, but
  // the stock pass is left nothing to do.
  keepOnlyAddressSanitizer(Edit);
  Edit.appendLLVMOption("-asan-globals=0");
  Edit.appendLLVMOption("-asan-constructor-kind=none");
  // They name variables when there is no full debug information.
  Edit.removeAll("-discard-value-names");
  if (!F.LDS.empty())
    Edit.appendLLVMOption("-omptarget-asan-lds=" + F.LDS);
}

void JobEditor::checkPerFile(JobEdit &Edit) {
  loadPasses(Edit);
  Edit.appendLLVMOption("-omptarget-asan-per-file");
  if (startsFromIR(Edit.job().getSource()))
    Edit.appendLLVMOption("-omptarget-asan-ir-input");

  bool Recovers = sanitizesAddresses(Edit.args(), "-fsanitize-recover=");
  keepOnlyAddressSanitizer(Edit);
  if (Recovers)
    Edit.append("-fsanitize-recover=address");

  // The stable ABI, less what has no meaning on a GPU.
  for (StringRef Option :
       {"-asan-instrumentation-with-call-threshold=0",
        "-asan-guard-against-version-mismatch=0",
        "-asan-initialization-order=0", "-asan-detect-invalid-pointer-cmp=0",
        "-asan-detect-invalid-pointer-sub=0"})
    Edit.appendLLVMOption(Option);
  // It would register globals through a section and hooks of another name.
  Edit.removeAll("-fsanitize-address-globals-dead-stripping");
  chooseHooks(Edit);
}

void JobEditor::chooseHooks(JobEdit &Edit) {
  // libomptarget refuses a variable whose size differs from the host's.
  bool PadsGlobals =
      Runtime && Runtime->RegistersGlobals && !isOpenMPDeviceJob(Edit.job());
  if (!PadsGlobals)
    Edit.appendLLVMOption("-asan-globals=0");
  else if (!Runtime->UnregistersGlobals)
    Edit.append("-fsanitize-address-destructor=none");
  if (!PadsGlobals && !(Runtime && Runtime->HasInit))
    Edit.appendLLVMOption("-asan-constructor-kind=none");

  if (Runtime)
    Edit.appendLLVMOption("-omptarget-asan-runtime=" + F.RuntimeLib);
  // Whoever asks for IR has a later step, and may choose the runtime there.
  else if (!C.getArgs().hasArg(options::OPT_emit_llvm))
    Edit.appendLLVMOption("-omptarget-asan-hooks=" + Files.hookBitcode());
}

/// Only the inputs tell whether a link is sanitized, so every link is ready to.
void JobEditor::editOffloadLink(JobEdit &Edit) {
  // The program's own functions stay unoptimized, but the hooks and the OpenMP
  // runtime get registers, and run seven times faster.
  if (device_link::isUnoptimized(Edit) && mentionsAddressSanitizer())
    device_link::setLevel(Edit, "O1");
  useOurLibraries(Edit, Files);
  SmallVector<std::string, 3> Options = {"-omptarget-asan-hooks=" +
                                         Files.hookBitcode()};
  if (Runtime)
    Options.push_back(("-omptarget-asan-runtime=" + F.RuntimeLib).str());
  if (!F.LDS.empty())
    Options.push_back(("-omptarget-asan-lds=" + F.LDS).str());
  device_link::loadPasses(Edit, Files, Options);
}

void JobEditor::editForBounds() {
  if (F.asksForStock())
    return;
  Command *Link = adaptLinkToInputs(C, Files);
  if (!Link && !isExternalMode())
    return;
  if (!F.RuntimeLib.empty()) {
    Runtime = CallerRuntime::read(F.RuntimeLib, Diags);
    if (!Runtime)
      return;
  }

  // The link's inputs do not change the mode of the files compiled with it.
  if (!isExternalMode()) {
    JobEdit Edit(C, *Link);
    return editOffloadLink(Edit);
  }

  JobList &Jobs = C.getJobs();
  for (Command &Job : Jobs)
    restoreSanitizers(Job);
  bool HasChecks = any_of(Jobs, isCheckedCompile);
  if (HasChecks || (none_of(Jobs, isCompile) && mentionsAddressSanitizer()))
    refuseUnsupportedModes();

  auto IsCheckedLate = [&](const Command &Job) {
    return isCheckedCompile(Job) && isOpenMPDeviceJob(Job) && !Runtime;
  };
  bool HasLateChecks = any_of(Jobs, IsCheckedLate);

  for (Command &Job : Jobs) {
    JobEdit Edit(C, Job);
    if (isCompile(Job)) {
      if (isForAMDGPU(Job))
        removeStockRuntime(Edit);
      // Ahead of Clang's own headers, one of which it wraps.
      Edit.append("-isystem");
      Edit.append(Files.includeDir());
      // The host's C library would turn printf into a call that no GPU has.
      if (isForAMDGPU(Job) && isOpenMPDeviceJob(Job))
        Edit.append("-U_FORTIFY_SOURCE");
      if (HasChecks && Runtime && Edit.has("-dependency-file"))
        Edit.append("-fdepfile-entry=" + F.RuntimeLib);
    }
    if (isOffloadLink(Job))
      editOffloadLink(Edit);
    else if (isDirectDeviceLink(Job))
      Edit.append("--load-pass-plugin=" + Files.passPlugin());
    else if (IsCheckedLate(Job))
      checkLate(Edit);
    else if (isCheckedCompile(Job))
      checkPerFile(Edit);
    else if (isCompile(Job) && isForAMDGPU(Job) && isOpenMPDeviceJob(Job))
      keepOnlyTrappingSanitizers(Edit);
    else if (HasLateChecks && isHostCompile(Job))
      prepareForLateChecks(Edit);
  }
}

/// They go into host code too, also in a file that offloads nothing.
void JobEditor::addChecks(ArrayRef<StringRef> Families) {
  bool IsUsed = none_of(C.getJobs(), isCompile);
  for (Command &Job : C.getJobs()) {
    if (!isCompile(Job) || !sanitizesAddresses(Job.getArguments()) ||
        !(isHostCompile(Job) || (isForAMDGPU(Job) && isOpenMPDeviceJob(Job))))
      continue;
    JobEdit Edit(C, Job);
    if (!Edit.has(Edit.save("-fpass-plugin=" + Files.passPlugin())))
      loadPasses(Edit);
    for (StringRef Family : Families)
      Edit.appendLLVMOption("-omptarget-asan-" + Family);
    IsUsed = true;
  }
  if (offloadsToAMDGPU<Action::OFK_HIP>())
    Diags.Report(Diags.getCustomDiagID(
        clang::DiagnosticsEngine::Warning,
        "'-fsanitize-address-gpu-checks=' does not check HIP kernels"));
  else if (!IsUsed)
    Diags.Report(Diags.getCustomDiagID(
        clang::DiagnosticsEngine::Warning,
        "'-fsanitize-address-gpu-checks=' has no effect without "
        "'-fsanitize=address'"));
}

void JobEditor::run() {
  editForBounds();
  SmallVector<StringRef, 2> Families = {"data", "races"};
  erase_if(Families, [&](StringRef Family) { return !F.asksFor(Family); });
  if (!Families.empty())
    addChecks(Families);
  supplyOpenMP(C, Files);
  respellForFlang(C, Files);
}

void omptarget_asan::editJobs(Compilation &C, const Flags &F,
                              const Installation &Files) {
  JobEditor(C, F, Files).run();
}
