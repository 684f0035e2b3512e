//===- ClangVersion.h - What differs in Clang's API -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_DRIVER_CLANGVERSION_H
#define OMPTARGET_ASAN_DRIVER_CLANGVERSION_H

#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/VirtualFileSystem.h"

#if LLVM_VERSION_MAJOR == 19

#include "clang/Driver/Options.h"

namespace omptarget_asan {

namespace options = clang::driver::options;
using clang::driver::getDriverOptTable;

/// Clang's complaints that a GPU cannot have a sanitizer.
constexpr unsigned UnsupportedSanitizerDiagnostics[] = {
    clang::diag::warn_drv_unsupported_option_for_offload_arch_req_feature};

class DiagnosticSettings {
public:
  explicit DiagnosticSettings(llvm::ArrayRef<const char *> Args)
      : Options(clang::CreateAndPopulateDiagOpts(Args)) {}

  /// As Clang's printers and engines take them.
  clang::DiagnosticOptions *get() const { return Options.get(); }
  void applyTo(clang::DiagnosticsEngine &Diags) const {
    clang::ProcessWarningOptions(Diags, *Options, /*ReportDiags=*/false);
  }

private:
  llvm::IntrusiveRefCntPtr<clang::DiagnosticOptions> Options;
};

inline clang::driver::LTOKind offloadLTOMode(const clang::driver::Driver &D) {
  return D.getLTOMode(/*IsOffload=*/true);
}

inline void applyOverrides(llvm::SmallVectorImpl<const char *> &Args,
                           const char *Variable, llvm::StringSet<> &Saved) {
  if (const char *Edits = std::getenv(Variable))
    clang::driver::applyOverrideOptions(Args, Edits, Saved, &llvm::errs());
}

/// Flang 19 cannot compile most offloading directives.
constexpr bool SupportsFlang = false;
inline void addSanitizerRuntimes(const clang::driver::ToolChain &,
                                 const llvm::opt::ArgList &,
                                 llvm::opt::ArgStringList &) {}

} // namespace omptarget_asan

#else

#include "clang/Driver/CommonArgs.h"
#include "clang/Options/Options.h"

namespace omptarget_asan {

namespace options = clang::options;
using clang::getDriverOptTable;

constexpr unsigned UnsupportedSanitizerDiagnostics[] = {
    clang::diag::warn_drv_unsupported_option_for_offload_arch_req_feature,
    clang::diag::err_drv_unsupported_option_for_offload_arch_req_feature,
    clang::diag::warn_drv_unsupported_option_for_target,
    clang::diag::err_drv_unsupported_option_for_target,
    clang::diag::err_drv_unsupported_opt_for_target,
    clang::diag::warn_drv_unsupported_option_part_for_target,
    clang::diag::err_drv_unsupported_option_part_for_target};

class DiagnosticSettings {
public:
  explicit DiagnosticSettings(llvm::ArrayRef<const char *> Args)
      : Options(clang::CreateAndPopulateDiagOpts(Args)) {}

  clang::DiagnosticOptions &get() const { return *Options; }
  void applyTo(clang::DiagnosticsEngine &Diags) const {
    clang::ProcessWarningOptions(Diags, *Options,
                                 *llvm::vfs::getRealFileSystem(),
                                 /*ReportDiags=*/false);
  }

private:
  std::unique_ptr<clang::DiagnosticOptions> Options;
};

inline clang::driver::LTOKind offloadLTOMode(const clang::driver::Driver &D) {
  return D.getOffloadLTOMode();
}

inline void applyOverrides(llvm::SmallVectorImpl<const char *> &Args,
                           const char *Variable, llvm::StringSet<> &Saved) {
  if (const char *Edits = std::getenv(Variable))
    clang::driver::applyOverrideOptions(Args, Edits, Saved, Variable,
                                        &llvm::errs());
}

constexpr bool SupportsFlang = true;
inline void addSanitizerRuntimes(const clang::driver::ToolChain &Host,
                                 const llvm::opt::ArgList &Args,
                                 llvm::opt::ArgStringList &Link) {
  if (clang::driver::tools::addSanitizerRuntimes(Host, Args, Link))
    clang::driver::tools::linkSanitizerRuntimeDeps(Host, Args, Link);
}

} // namespace omptarget_asan

#endif

namespace omptarget_asan {

/// Knows the options of both Clang and Flang.
inline llvm::opt::InputArgList
parseArguments(llvm::ArrayRef<const char *> Args) {
  unsigned MissingIndex, MissingCount;
  return getDriverOptTable().ParseArgs(
      Args, MissingIndex, MissingCount,
      llvm::opt::Visibility(options::ClangOption | options::FlangOption));
}

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_DRIVER_CLANGVERSION_H
