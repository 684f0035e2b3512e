//===- JSONFormat.h - Reports for other programs ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_JSONFORMAT_H
#define OMPTARGET_ASAN_REPORT_JSONFORMAT_H

#include "report/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace omptarget_asan {

/// Prints one line. Users keep these logs, so within a version a key may be
/// added but never changed or removed.
void printJSON(llvm::raw_ostream &OS, const Report &R);

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_JSONFORMAT_H
