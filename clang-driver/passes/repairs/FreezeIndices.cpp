//===- FreezeIndices.cpp - Avoids a miscompile of LLVM 22 -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Straight-line strength reduction takes A[sext(I + 1)] to follow A[sext(I)],
// even if the sum wraps. The check would then be given an address that is in
// bounds.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omptarget_asan;

PreservedAnalyses FreezeIndicesPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  for (Instruction &I : instructions(F)) {
    // The address of a checked access does not claim to be in bounds.
    auto *GEP = dyn_cast<GetElementPtrInst>(&I);
    if (!GEP || GEP->isInBounds())
      continue;
    for (Use &Index : GEP->indices())
      if (match(Index.get(), m_SExt(m_Add(m_Value(), m_Value()))) &&
          !match(Index.get(), m_SExt(m_NSWAdd(m_Value(), m_Value()))))
        Index.set(IRBuilder<>(GEP).CreateFreeze(Index));
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
