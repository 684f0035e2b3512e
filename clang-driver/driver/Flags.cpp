//===- Flags.cpp - The flags that we add to Clang's -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Flags.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {
struct FlagInfo {
  StringLiteral Spelling;
  /// Separated by '|'; empty if the value is a file.
  StringLiteral Choices;
  StringRef Flags::*Value;
  StringLiteral Help;
  /// Whether several choices may be given, separated by commas.
  bool IsList = false;
};
} // namespace

static constexpr FlagInfo Table[] = {
    {"-fsanitize-address-gpu-runtime=", "external|stock", &Flags::Runtime,
     "Check AMDGPU code without XNACK and hostcall (external; the default for "
     "OpenMP), or as stock Clang does"},
    {"-fgpu-address-sanitizer-runtime=", "external|stock", &Flags::Runtime,
     "Alias for -fsanitize-address-gpu-runtime="},
    {"-fsanitize-address-gpu-runtime-lib=", "", &Flags::RuntimeLib,
     "Link the __asan_* hooks of this bitcode file into device code. Implies "
     "the external mode"},
    {"-fsanitize-address-gpu-lds=", "auto|inplace|global", &Flags::LDS,
     "Keep checked LDS variables in LDS if their redzones fit (auto; the "
     "default), always (inplace) or never (global)"},
    {"-fsanitize-address-gpu-checks=", "data|races|all|none", &Flags::Checks,
     "Checks beyond bounds, separated by commas: data finds reads of stale and "
     "uninitialized data, and races finds data races",
     /*IsList=*/true}};

bool Flags::asksFor(StringRef Family) const {
  bool IsAsked = false;
  for (StringRef Name : split(Checks, ','))
    IsAsked = Name == Family || Name == "all" || (IsAsked && Name != "none");
  return IsAsked;
}

bool Flags::parse(StringRef Arg, clang::DiagnosticsEngine &Diags) {
  for (const FlagInfo &Flag : Table) {
    if (!Arg.consume_front(Flag.Spelling))
      continue;
    SmallVector<StringRef, 2> Values;
    Arg.split(Values, ',', Flag.IsList ? -1 : 0, /*KeepEmpty=*/false);
    if (Values.empty())
      Diags.Report(clang::diag::err_drv_missing_argument) << Flag.Spelling << 1;
    for (StringRef Value : Values)
      if (!Flag.Choices.empty() &&
          !is_contained(split(Flag.Choices, '|'), Value))
        Diags.Report(clang::diag::err_drv_unsupported_option_argument)
            << Flag.Spelling << Value;
    this->*Flag.Value = Arg;
    return true;
  }
  return false;
}

void Flags::diagnoseConflicts(clang::DiagnosticsEngine &Diags) const {
  if (asksForStock() && !RuntimeLib.empty())
    Diags.Report(clang::diag::err_drv_argument_not_allowed_with)
        << "-fsanitize-address-gpu-runtime-lib="
        << "-fsanitize-address-gpu-runtime=stock";
  // Only our own runtime knows the mappings.
  if ((asksFor("data") || asksFor("races")) &&
      (asksForStock() || !RuntimeLib.empty()))
    Diags.Report(clang::diag::err_drv_argument_not_allowed_with)
        << "-fsanitize-address-gpu-checks="
        << (asksForStock() ? "-fsanitize-address-gpu-runtime=stock"
                           : "-fsanitize-address-gpu-runtime-lib=");
}

void Flags::printHelp(raw_ostream &OS) {
  constexpr unsigned ClangHelpColumn = 26;
  OS << "\nOMPTARGET-ASAN OPTIONS:\n";
  for (const FlagInfo &Flag : Table) {
    OS << "  " << Flag.Spelling << '<'
       << (Flag.Choices.empty() ? StringLiteral("file") : Flag.Choices)
       << ">\n";
    OS.indent(ClangHelpColumn) << Flag.Help << '\n';
  }
}
