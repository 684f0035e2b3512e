//===- ScalarizeAddresses.cpp - Take pointers out of vectors --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The vectorizers may compute several addresses as one vector, and extract each
// for its access. No analysis then sees which object an address is derived
// from, so an overflow into another would pass. The target has no instruction
// for such vectors, and loses nothing if we compute each address by itself.
//
//===----------------------------------------------------------------------===//

#include "Marks.h"
#include "Passes.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace omptarget_asan;

namespace {
class Elements {
public:
  /// Element \p Lane of \p V, which is known wherever that is. A scalar stands
  /// for each lane.
  Value *get(Value *V, unsigned Lane, Function &F);

private:
  DenseMap<std::pair<Value *, unsigned>, Value *> Known;
};
} // namespace

Value *Elements::get(Value *V, unsigned Lane, Function &F) {
  if (!V->getType()->isVectorTy())
    return V;
  if (Value *Element = findScalarElement(V, Lane))
    return Element;
  if (Value *Element = Known.lookup({V, Lane}))
    return Element;

  auto *I = dyn_cast<Instruction>(V);
  if (!isa<GetElementPtrInst, AddrSpaceCastInst, SExtInst, ZExtInst, TruncInst,
           BinaryOperator, SelectInst, PHINode>(V)) {
    IRBuilder<> B(I ? &**I->getInsertionPointAfterDef()
                    : &*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    return Known[{V, Lane}] = B.CreateExtractElement(V, Lane);
  }
  Instruction *Copy = I->clone();
  Copy->mutateType(I->getType()->getScalarType());
  Copy->insertInto(I->getParent(), I->getIterator());
  // A phi may depend on itself.
  Known[{V, Lane}] = Copy;
  for (Use &Operand : Copy->operands())
    Operand.set(get(Operand, Lane, F));
  return Copy;
}

PreservedAnalyses ScalarizeAddressesPass::run(Function &F,
                                              FunctionAnalysisManager &) {
  if (!isInstrumented(F))
    return PreservedAnalyses::all();
  SmallVector<ExtractElementInst *> Extracts;
  for (Instruction &I : instructions(F))
    if (auto *Extract = dyn_cast<ExtractElementInst>(&I);
        Extract && I.getType()->isPointerTy() &&
        isa<ConstantInt>(Extract->getIndexOperand()))
      Extracts.push_back(Extract);

  Elements Scalars;
  SmallVector<WeakTrackingVH> Replaced;
  for (ExtractElementInst *Extract : Extracts) {
    Value *Scalar = Scalars.get(
        Extract->getVectorOperand(),
        cast<ConstantInt>(Extract->getIndexOperand())->getZExtValue(), F);
    Extract->replaceAllUsesWith(Scalar);
    Replaced.push_back(Extract);
  }
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);
  return Extracts.empty() ? PreservedAnalyses::all()
                          : PreservedAnalyses::none();
}
