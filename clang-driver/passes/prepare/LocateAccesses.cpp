//===- LocateAccesses.cpp - Give each access a line -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Accesses.h"
#include "Passes.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses LocateAccessesPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  // All are found first, so that none borrows a line that is itself borrowed.
  SmallVector<std::pair<Instruction *, DebugLoc>, 0> Locations;
  for (const Access &A : collectAccesses(F))
    Locations.emplace_back(&A.instruction(), A.location());
  for (const auto &[I, Location] : Locations)
    I->setDebugLoc(Location);
  return PreservedAnalyses::all();
}
