//===- PlacePlainLDS.cpp - Keeps LDS behind indirect calls ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM 19 overlooks the variables behind an indirect call that is not made by a
// kernel or its callee, and turns their uses into traps.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "Passes.h"
#include "layout/LDSLayout.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses PlacePlainLDSPass::run(Module &M, ModuleAnalysisManager &) {
  if (!hasIndirectCall(M))
    return PreservedAnalyses::all();
  LDSLayout Layout(M);
  Layout.place(/*WithRedzones=*/false);
  Layout.fixAddresses();
  return PreservedAnalyses::none();
}
