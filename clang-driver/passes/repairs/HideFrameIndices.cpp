//===- HideFrameIndices.cpp - Avoids a miscompile of LLVM 22 --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A flat address has a variable's place in the frame for its low half. LLVM 22
// folds a constant that is added to it into that place, and loses the carry. So
// a pointer to before a variable, as an array section's base is, is 4 GiB off.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace omptarget_asan;

/// Whether some address is computed from \p V with a negative constant.
static bool isLowered(Value &V) {
  using namespace PatternMatch;
  return any_of(V.users(), [&](User *U) {
    if (auto *GEP = dyn_cast<GetElementPtrInst>(U))
      return any_of(GEP->indices(),
                    [](Value *Index) { return match(Index, m_Negative()); }) ||
             isLowered(*U);
    return match(U, m_Add(m_Value(), m_Negative())) ||
           match(U, m_Sub(m_Specific(&V), m_ConstantInt())) ||
           ((isa<PtrToIntInst>(U) || match(U, m_Add(m_Value(), m_Value()))) &&
            isLowered(*U));
  });
}

PreservedAnalyses HideFrameIndicesPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  for (Instruction &I : instructions(F)) {
    auto *Cast = dyn_cast<AddrSpaceCastInst>(&I);
    if (!Cast || Cast->getSrcAddressSpace() != amdgpu::Private ||
        !isa<AllocaInst>(Cast->getOperand(0)->stripInBoundsConstantOffsets()) ||
        !isLowered(*Cast))
      continue;
    Type *Ty = Cast->getSrcTy();
    Cast->setOperand(0, IRBuilder<>(Cast).CreateCall(
                            InlineAsm::get(FunctionType::get(Ty, Ty, false), "",
                                           "=v,0", /*hasSideEffects=*/false),
                            Cast->getOperand(0)));
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
