//===- Reporter.h - Prints reports and ends the program ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_REPORTER_H
#define OMPTARGET_ASAN_REPORT_REPORTER_H

#include "options/Options.h"
#include "report/Report.h"
#include "llvm/ADT/StringSet.h"

namespace omptarget_asan {

class Reporter {
public:
  explicit Reporter(const Options &Opts) : Opts(Opts) {}

  /// Does not return if the program is to halt.
  void report(const Report &R);
  void warn(const llvm::Twine &Message);
  void warnOnce(llvm::StringRef Message);

  /// Gives a program that went on after a report its exit status.
  void atExit();

  /// For when the sanitizer itself cannot go on.
  [[noreturn]] static void fail(llvm::Error E);

private:
  const Options &Opts;
  /// The kinds and places that have been reported.
  llvm::StringSet<> Sites;
  llvm::StringSet<> Warnings;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_REPORTER_H
