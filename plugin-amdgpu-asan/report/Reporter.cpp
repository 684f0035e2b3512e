//===- Reporter.cpp - Prints reports and ends the program -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reporter.h"
#include "print/Console.h"
#include "report/JSONFormat.h"
#include "report/TextFormat.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstdio>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;
using namespace omptarget_asan;

/// If even this fails, there is nobody to tell.
static void printToStandardError(StringRef Text) {
  consumeError(Log::standardError().write(Text));
}

static void printMessage(StringRef Level, const Twine &Message) {
  printToStandardError(formatv("=={0}=={1}: AddressSanitizer: {2}\n", getpid(),
                               Level, Message.str())
                           .str());
}

Reporter::Reporter(const Options &Opts) : Opts(Opts), Output(Opts.LogPath) {
  if (Opts.Help) {
    std::string Text;
    raw_string_ostream OS(Text);
    Options::printHelp(OS);
    printToStandardError(Text);
  }
  if (Opts.Enable == Options::Switch::Off)
    return;
  if (!Opts.SuppressionsPath.empty())
    if (Error E = Suppressions::load(Opts.SuppressionsPath).moveInto(Rules))
      fail(std::move(E));
  if (Error E = Output.probe())
    abandonLog(std::move(E));
}

void Reporter::abandonLog(Error E) {
  printMessage("ERROR", toString(std::move(E)) + "; reports go to stderr");
  Output = Log::standardError();
  HasFailed = true;
}

void Reporter::print(const Report &R) {
  // What the kernel printed before its bug comes first.
  Console::get().flushUrgently();
  std::string Text;
  raw_string_ostream OS(Text);
  if (Opts.Format == LogFormat::JSON) {
    printJSON(OS, R);
  } else {
    bool SuitsColor = Output.isTerminal() &&
                      StringRef(std::getenv("NO_COLOR")).empty() &&
                      StringRef(std::getenv("TERM")) != "dumb";
    OS.enable_colors(Opts.Color == ColorUse::Auto
                         ? SuitsColor
                         : Opts.Color == ColorUse::Always);
    printText(OS, R);
  }
  if (Error E = Output.write(Text)) {
    abandonLog(std::move(E));
    printToStandardError(Text);
  }
}

/// Inlining and unrolling make many instructions of one place in the source.
static std::string siteOf(const Report &R) {
  const StackFrame *Frame = R.userFrame();
  return nameOf(R.Kind).str() + (Frame ? " at " + placeOf(*Frame) : "");
}

Reporter::Site *Reporter::report(const Report &R) {
  // A rule may cover a site for one variable or caller, and not for another.
  if (Rules.suppress(R))
    return nullptr;
  auto [Entry, IsNew] = Sites.try_emplace(siteOf(R));
  Site &S = Entry->second;
  S.Count += R.Count;
  if (!IsNew)
    return &S;

  HasFailed = true;
  if (Opts.MaxReports && NumPrinted == Opts.MaxReports) {
    ++NumBeyondLimit;
    return &S;
  }
  print(R);
  ++NumPrinted;
  S.IsPrinted = true;
  S.CountWhenPrinted = R.Count;
  // Leaks are found when the program is already ending, and all are wanted.
  if (Opts.HaltOnError && R.Kind != BugKind::DeviceLeak)
    die();
  return &S;
}

void Reporter::lost(uint64_t Count, int Device) {
  if (!Count)
    return;
  printMessage("WARNING",
               formatv("{0} reports were dropped, because the queue of amdgpu "
                       "device {1} was full or overwritten",
                       Count, Device)
                   .str());
  NumLost += Count;
  HasFailed = true;
}

void Reporter::warnOnce(StringRef Message) {
  if (Warnings.insert(Message).second)
    printMessage("WARNING", Message);
}

void Reporter::log(unsigned Level, const Twine &Message) const {
  if (Opts.Verbosity >= Level)
    printMessage("INFO", Message);
}

void Reporter::printStatistics(const Statistics &Stats) const {
  uint64_t NumSuppressed = 0;
  std::string Uses;
  for (const Suppressions::Rule &Rule : Rules.rules()) {
    NumSuppressed += Rule.NumUses;
    Uses += formatv("    {0} {1}:{2}\n", Rule.NumUses, Rule.Type,
                    Rule.Patterns[0].text());
  }
  printMessage("INFO",
               formatv("statistics\n"
                       "  kernels checked: {0}\n"
                       "  kernels without checks: {1}\n"
                       "  reports printed: {2}\n"
                       "  reports dropped: {3}\n"
                       "  suppressions used: {4}\n{5}"
                       "  memory used, in bytes at the peak: {6} by the "
                       "program, {7} in redzones, "
                       "{8} in quarantine, {9} of shadow",
                       Stats.CheckedLaunches, Stats.UncheckedLaunches,
                       NumPrinted, NumLost + NumBeyondLimit, NumSuppressed,
                       Uses, Stats.PeakProgramBytes, Stats.PeakRedzoneBytes,
                       Stats.PeakQuarantineBytes, Stats.ShadowBytes)
                   .str());
  if (Stats.BytesComparedOnHost)
    printMessage("INFO",
                 formatv("the data checks compared {0} bytes of the "
                         "host's, and read {1} from devices",
                         Stats.BytesComparedOnHost, Stats.BytesReadFromDevices)
                     .str());
}

void Reporter::atExit(const Statistics &Stats) {
  SmallVector<std::string> Totals;
  for (const auto &[Name, S] : Sites)
    if (S.IsPrinted && S.Count > S.CountWhenPrinted)
      Totals.push_back(formatv("{0} happened {1} times in all", Name, S.Count));
  sort(Totals);
  // Where stderr is a JSON log, it must hold nothing else.
  if (Opts.Format == LogFormat::Text)
    for (const std::string &Total : Totals)
      printMessage("INFO", Total);
  if (NumBeyondLimit)
    printMessage("WARNING",
                 Twine(NumBeyondLimit) +
                     " more reports were dropped, because of max_reports");
  if (Opts.PrintStats)
    printStatistics(Stats);
  if (HasFailed) {
    std::fflush(nullptr);
    die();
  }
}

void Reporter::forgetReports() {
  Sites.clear();
  HasFailed = false;
  NumPrinted = NumBeyondLimit = NumLost = 0;
}

void Reporter::endIfFailed() {
  if (HasFailed)
    die();
}

void Reporter::exitAtOnce(int Status) {
  for (;;)
    syscall(SYS_exit_group, Status);
}

void Reporter::die() {
  IsEnding = true;
  if (Opts.AbortOnError)
    std::abort();
  // Exit handlers would wait for the kernel, which may never end.
  exitAtOnce(Opts.ExitCode);
}

void Reporter::fail(Error E) {
  printMessage("ERROR", toString(std::move(E)));
  exitAtOnce(1);
}
