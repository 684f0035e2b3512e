//===- JSONFormat.cpp - Reports for other programs ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "JSONFormat.h"
#include "report/Explanation.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace omptarget_asan;

static constexpr int FormatVersion = 1;

static json::Value text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

/// Independent of the run, the GPU and the folder of the build.
static std::string fingerprintOf(BugKind Kind, const StackFrame &Place) {
  std::string Site =
      Place.Line
          ? formatv("{0} {1}:{2}:{3}", nameOf(Kind),
                    sys::path::filename(Place.File), Place.Line, Place.Column)
                .str()
          : formatv("{0} {1} {2:x}", nameOf(Kind), Place.Function, Place.Offset)
                .str();
  return formatv("{0:x-16}", xxh3_64bits(Site));
}

static void printPlace(json::OStream &J, const StackFrame &Frame) {
  J.attribute("file", text(Frame.File));
  J.attribute("line", Frame.Line);
  J.attribute("column", Frame.Column);
  J.attribute("function", text(Frame.Function));
}

static void printStack(json::OStream &J, const StackTrace &Stack) {
  J.attributeArray("stack", [&] {
    for (const StackFrame &Frame : Stack)
      J.object([&] {
        printPlace(J, Frame);
        J.attribute("module", text(Frame.Module));
        J.attribute("offset", Frame.Offset);
      });
  });
}

static void printNumbers(json::OStream &J, const Report &R) {
  if (R.What.Address)
    J.attribute("address", *R.What.Address);
  if (R.What.Size)
    J.attribute("size", *R.What.Size);
  if (const auto *Device = std::get_if<DeviceThread>(&R.Who)) {
    J.attribute("team", Device->Team);
    J.attribute("thread", Device->Thread);
  } else if (const auto *Host = std::get_if<HostThread>(&R.Who)) {
    J.attribute("thread", Host->Thread);
  }
}

void omptarget_asan::printJSON(raw_ostream &OS, const Report &R) {
  StackFrame Place = R.userFrame() ? *R.userFrame() : StackFrame();
  Explanation Words(R);
  json::OStream J(OS);
  J.object([&] {
    J.attribute("version", FormatVersion);
    J.attribute("kind", nameOf(R.Kind));
    printPlace(J, Place);
    J.attribute("fingerprint", fingerprintOf(R.Kind, Place));
    J.attribute("pid", sys::Process::getProcessId());
    J.attribute("device", R.Device);
    J.attribute("action", text(Words.action()));
    J.attribute("actor", text(Words.actor()));
    printNumbers(J, R);
    J.attribute("count", R.Count);
    J.attribute("variable", text(R.Variable));
    J.attribute("pointer", text(R.Pointer));
    J.attribute("hint", text(Words.hint()));
    printStack(J, R.Stack);
    J.attributeArray("notes", [&] {
      for (const Explanation::Note &Note : Words.notes())
        J.object([&] {
          J.attribute("text", text(Note.Text));
          printStack(J, Note.Stack);
        });
    });
  });
  OS << '\n';
}
