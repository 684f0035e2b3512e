//===- Repairs.cpp - Which repairs run ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repairs.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace omptarget_asan;

static cl::bits<Repair> Skipped(
    "omptarget-asan-skip-repairs", cl::CommaSeparated, cl::Hidden,
    cl::desc("Leave these faults of LLVM, to see whether it still has them"),
    cl::ValuesClass({
#define REPAIR(NAME, FLAG, LAST_LLVM) clEnumValN(Repair::NAME, FLAG, ""),
#include "Repairs.def"
    }));

bool omptarget_asan::needs(Repair R) {
  static constexpr unsigned LastLLVM[] = {
#define REPAIR(NAME, FLAG, LAST_LLVM) LAST_LLVM,
#include "Repairs.def"
  };
  return LLVM_VERSION_MAJOR <= LastLLVM[unsigned(R)] && !Skipped.isSet(R);
}
