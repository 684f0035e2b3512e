//===- Reporter.h - Prints reports and ends the program ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_REPORT_REPORTER_H
#define OMPTARGET_ASAN_REPORT_REPORTER_H

#include "options/Options.h"
#include "report/Log.h"
#include "report/Suppressions.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <atomic>

namespace omptarget_asan {

/// What print_stats tells of the rest of the sanitizer.
struct Statistics {
  uint64_t CheckedLaunches = 0;
  uint64_t UncheckedLaunches = 0;
  uint64_t PeakProgramBytes = 0;
  uint64_t PeakRedzoneBytes = 0;
  uint64_t PeakQuarantineBytes = 0;
  uint64_t ShadowBytes = 0;
  /// By the data checks.
  uint64_t BytesComparedOnHost = 0;
  uint64_t BytesReadFromDevices = 0;
};

class Reporter {
public:
  /// One place in the source, with one kind of bug.
  struct Site {
    bool IsPrinted = false;
    uint64_t CountWhenPrinted = 0;
    uint64_t Count = 0;
  };

  /// Ends the program if the suppressions cannot be read.
  explicit Reporter(const Options &Opts);

  /// Prints \p R if its site is new. Does not return if the program is to halt.
  /// Returns null if it is suppressed.
  Site *report(const Report &R);
  /// \p Count records did not survive \p Device's queue.
  void lost(uint64_t Count, int Device);

  void warnOnce(llvm::StringRef Message);
  /// Prints \p Message if the verbosity is at least \p Level.
  void log(unsigned Level, const llvm::Twine &Message) const;

  /// Prints the totals, and gives a program that had a report its exit status.
  void atExit(const Statistics &Stats);

  /// A forked child answers only for its own reports.
  void forgetReports();

  // A signal handler may call these three.

  /// Ends the program as the options say, if it has had a report.
  void endIfFailed();
  bool isEnding() const { return IsEnding; }
  /// As libc's _exit, which we stand in for.
  [[noreturn]] static void exitAtOnce(int Status);

  /// For when the sanitizer itself cannot go on.
  [[noreturn]] static void fail(llvm::Error E);

private:
  void print(const Report &R);
  void abandonLog(llvm::Error E);
  void printStatistics(const Statistics &Stats) const;
  [[noreturn]] void die();

  const Options &Opts;
  Log Output;
  Suppressions Rules;
  llvm::StringMap<Site> Sites;
  llvm::StringSet<> Warnings;
  std::atomic<bool> HasFailed = false;
  std::atomic<bool> IsEnding = false;
  uint64_t NumPrinted = 0;
  uint64_t NumBeyondLimit = 0;
  uint64_t NumLost = 0;
};

} // namespace omptarget_asan

#endif // OMPTARGET_ASAN_REPORT_REPORTER_H
