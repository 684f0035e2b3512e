//===- TextFormat.cpp - Reports in ASan's layout --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TextFormat.h"
#include "report/Explanation.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace omptarget_asan;

static void printLine(raw_ostream &OS, raw_ostream::Colors Color,
                      const Twine &Text) {
  OS.changeColor(Color, /*Bold=*/true) << Text;
  OS.resetColor() << '\n';
}

static void printStack(raw_ostream &OS, const StackTrace &Stack) {
  for (auto [Index, Frame] : enumerate(Stack)) {
    OS << formatv("    #{0} {1:x} ", Index, Frame.PC);
    if (!Frame.Function.empty())
      OS << "in " << Frame.Function << ' ';
    OS << placeOf(Frame) << '\n';
  }
  OS << '\n';
}

void omptarget_asan::printText(raw_ostream &OS, const Report &R) {
  Explanation Words(R);
  OS << std::string(65, '=') << '\n';
  printLine(OS, raw_ostream::RED,
            formatv("=={0}==ERROR: AddressSanitizer: {1} on amdgpu device {2} "
                    "at pc {3:x}",
                    sys::Process::getProcessId(), nameOf(R.Kind), R.Device,
                    R.Stack.empty() ? 0 : R.Stack[0].PC));
  std::string Repeats;
  if (R.Count > 1)
    Repeats = formatv(" (and {0} more {1})", R.Count - 1,
                      R.Count == 2 ? "time" : "times");
  printLine(OS, raw_ostream::BLUE,
            Words.action() + " by " + Words.actor() + Repeats);
  printStack(OS, R.Stack);

  for (const Explanation::Note &Note : Words.notes()) {
    printLine(OS,
              Note.Stack.empty() ? raw_ostream::GREEN : raw_ostream::MAGENTA,
              Note.Text);
    if (!Note.Stack.empty())
      printStack(OS, Note.Stack);
  }
  if (!Words.notes().empty() && Words.notes().back().Stack.empty())
    OS << '\n';
  if (!Words.hint().empty())
    OS << "HINT: " << Words.hint() << '\n';

  const StackFrame *Place = R.userFrame();
  if (Place && !Place->Line)
    OS << "HINT: for source lines, compile with -g, do not strip the device "
          "code, and leave symbolize=1.\n";
  OS << "SUMMARY: AddressSanitizer: " << nameOf(R.Kind);
  if (Place) {
    OS << ' ' << placeOf(*Place);
    if (!Place->Function.empty())
      OS << " in " << Place->Function;
  }
  OS << '\n';
}
