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
#define REPAIR(NAME, FLAG, ...) clEnumValN(Repair::NAME, FLAG, ""),
#include "Repairs.def"
    }));

bool omptarget_asan::needs(Repair R) {
  static constexpr bool HasFault[] = {
#define REPAIR(NAME, FLAG, FIRST, LAST)                                        \
  (FIRST) <= LLVM_VERSION_MAJOR &&LLVM_VERSION_MAJOR <= (LAST),
#include "Repairs.def"
  };
  return HasFault[unsigned(R)] && !Skipped.isSet(R);
}
