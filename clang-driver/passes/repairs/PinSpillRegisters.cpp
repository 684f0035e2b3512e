//===- PinSpillRegisters.cpp - Keep spilled scalar registers intact -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Scalar registers are spilled to the lanes of a vector register. If those run
// short too, LLVM 19 may move that register and lend it out, and lose its
// inactive lanes. Checks need both kinds, so they make that likelier.
//
//===----------------------------------------------------------------------===//

#include "AMDGPU.h"
#include "Passes.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

PreservedAnalyses PinSpillRegistersPass::run(Module &M,
                                             ModuleAnalysisManager &) {
  for (Function &F : M)
    // Unoptimized code spills so much that it might use up the registers.
    if (!F.isDeclaration() && !F.hasOptNone())
      amdgpu::pinSpillRegisters(F);
  return PreservedAnalyses::none();
}
