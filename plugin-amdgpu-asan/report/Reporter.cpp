//===- Reporter.cpp - Prints reports and ends the program -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reporter.h"
#include "print/Console.h"
#include "report/TextFormat.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstdio>
#include <unistd.h>

using namespace llvm;
using namespace omptarget_asan;

/// In one write, so that the output of other threads cannot cut into it.
static void print(StringRef Text) {
  std::fflush(stdout);
  std::fwrite(Text.data(), 1, Text.size(), stderr);
  std::fflush(stderr);
}

static void printMessage(StringRef Level, const Twine &Message) {
  print(formatv("=={0}=={1}: AddressSanitizer: {2}\n", getpid(), Level,
                Message.str())
            .str());
}

/// Inlining and unrolling make many instructions of one place in the source.
static std::string siteOf(const Report &R) {
  const StackFrame *Frame = R.culprit();
  if (!Frame)
    return nameOf(R.Kind).str();
  if (!Frame->Line)
    return formatv("{0} {1:x}", nameOf(R.Kind), Frame->Offset);
  return formatv("{0} {1}:{2}:{3}", nameOf(R.Kind), Frame->File, Frame->Line,
                 Frame->Column);
}

void Reporter::report(const Report &R) {
  if (!Sites.insert(siteOf(R)).second)
    return;
  // What the kernel printed before its bug comes first.
  Console::get().flushUrgently();
  std::string Text;
  raw_string_ostream OS(Text);
  printText(OS, R);
  print(Text);
  // Exit handlers would wait for the kernel, which may never end.
  if (Opts.HaltOnError)
    _exit(Opts.ExitCode);
}

void Reporter::warn(const Twine &Message) { printMessage("WARNING", Message); }

void Reporter::warnOnce(StringRef Message) {
  if (Warnings.insert(Message).second)
    warn(Message);
}

void Reporter::atExit() {
  if (Sites.empty())
    return;
  std::fflush(nullptr);
  _exit(Opts.ExitCode);
}

void Reporter::fail(Error E) {
  printMessage("ERROR", toString(std::move(E)));
  _exit(1);
}
