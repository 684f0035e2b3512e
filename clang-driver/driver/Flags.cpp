//===- Flags.cpp - The flags that we add to Clang's -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Flags.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace omptarget_asan;

Flags omptarget_asan::extractFlags(SmallVectorImpl<const char *> &Args,
                                   clang::DiagnosticsEngine &Diags) {
  static constexpr StringLiteral LDSFlag = "-fsanitize-address-gpu-lds=";
  Flags Result;
  erase_if(Args, [&](StringRef Arg) {
    if (!Arg.consume_front(LDSFlag))
      return false;
    if (Arg != "auto" && Arg != "inplace" && Arg != "global")
      Diags.Report(clang::diag::err_drv_unsupported_option_argument)
          << LDSFlag << Arg;
    Result.LDS = Arg;
    return true;
  });
  return Result;
}
