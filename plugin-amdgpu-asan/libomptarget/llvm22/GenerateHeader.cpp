//===- GenerateHeader.cpp - The part of offload-tblgen that we need -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Generators.hpp"
#include "llvm/Support/CommandLine.h"
#include "llvm/TableGen/Main.h"

using namespace llvm;

static bool ListsInfo;

static bool emit(raw_ostream &Out, const RecordKeeper &Records) {
  if (ListsInfo)
    EmitOffloadInfo(Records, Out);
  else
    EmitOffloadErrcodes(Records, Out);
  return false;
}

int main(int Count, char **Arguments) {
  cl::opt<bool, true> Info(
      "gen-info", cl::location(ListsInfo),
      cl::desc("List what devices can tell, instead of the error codes"));
  cl::ParseCommandLineOptions(Count, Arguments);
  return TableGenMain(Arguments[0], emit);
}
