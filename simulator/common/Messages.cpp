//===- Messages.cpp - What the simulator tells the user -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "common/Messages.h"

#include <cstdio>
#include <cstdlib>

using namespace llvm;

namespace amdgpusim {

// Not errs(), which may have been destroyed by the time a kernel faults.
static void print(StringRef Severity, const Twine &Message) {
  std::fputs(("amdgpu-sim: " + Severity + ": " + Message + "\n").str().c_str(),
             stderr);
}

void printError(const Twine &Message) { print("error", Message); }
void printNote(const Twine &Message) { print("note", Message); }

void stop(const Twine &Message) {
  printError(Message);
  std::abort();
}

} // namespace amdgpusim
