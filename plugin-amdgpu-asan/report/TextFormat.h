//===- TextFormat.h - Reports in ASan's layout ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_TEXTFORMAT_H
#define OMPTARGET_ASAN_REPORT_TEXTFORMAT_H

#include "report/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace omptarget_asan {

/// In colour, if \p OS has it enabled.
void printText(llvm::raw_ostream &OS, const Report &R);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_TEXTFORMAT_H
