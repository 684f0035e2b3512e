//===- ExposeIndices.cpp - Bring 32-bit indices back into view ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a loop's counter is 64 bits wide, InstCombine writes `A[int(I) + 1]`
// with shifts or a mask, and may fold the size of an element into them. This
// restores the casts, which the passes after it understand. It also takes out
// of a cast the constant that unrolling has added to a 32-bit counter.
//
//===----------------------------------------------------------------------===//

#include "LLVMVersion.h"
#include "Passes.h"
#include "Tracing.h"
#include "UnprovenAccesses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omptarget_asan;

#define DEBUG_TYPE "asan-gpu-expose-indices"

ALWAYS_ENABLED_STATISTIC(NumExposed, "Indices written as casts again");

/// Emits the 32 bits of \p V from bit \p Shift up, if all below it are plainly
/// zero; else returns null.
static Value *createField(IRBuilderBase &B, Value *V, unsigned Shift) {
  Value *X;
  const APInt *Addend;
  if (!Shift)
    return B.CreateTrunc(V, B.getInt32Ty());
  if (match(V, m_Shl(m_Value(X), m_SpecificInt(Shift))))
    return B.CreateTrunc(X, B.getInt32Ty());
  if (!match(V, m_Add(m_Value(X), m_APInt(Addend))) ||
      Addend->countr_zero() < Shift)
    return nullptr;
  X = createField(B, X, Shift);
  return X ? B.CreateAdd(X, B.getInt(Addend->extractBits(32, Shift))) : nullptr;
}

/// One cast of \p X, of the kind of \p Model, that is good wherever \p X is.
static Value *getSharedCast(Instruction &X, const CastInst &Model) {
  IRBuilder<> B(&**X.getInsertionPointAfterDef());
  auto *Next = dyn_cast<CastInst>(&*B.GetInsertPoint());
  auto IsTwin = [&](const User *U) {
    return cast<Instruction>(U)->isSameOperationAs(&Model);
  };
  if (Next && Next->getOperand(0) == &X && IsTwin(Next))
    return Next;
  Value *Shared = B.CreateCast(Model.getOpcode(), &X, Model.getType());
  for (User *U : X.users())
    if (U != Shared && IsTwin(U))
      U->replaceAllUsesWith(Shared);
  return Shared;
}

/// Emits \p Index as an extension plus a constant, if it extends a sum that
/// cannot carry, as those of an unrolled loop do; else returns null.
static Value *createWideSum(CastInst &Index) {
  Instruction *X;
  const APInt *C;
  if (!match(&Index, m_ZExtOrSExt(m_Or(m_Instruction(X), m_NonNegative(C)))) ||
      !C->isSubsetOf(certainBits(X, Index.getDataLayout()).Zero))
    return nullptr;
  IRBuilder<> B(&Index);
  return B.CreateAdd(getSharedCast(*X, Index), B.getInt(C->zext(64)));
}

/// Emits \p Index as a shifted extension, if it is one; else returns null.
static Value *createExposed(Instruction &Index) {
  if (auto *Cast = dyn_cast<CastInst>(&Index))
    return createWideSum(*Cast);
  IRBuilder<> B(&Index);
  Value *X, *Field = nullptr;
  const APInt *C;
  unsigned Shift, Length;
  if (match(&Index, m_AShr(m_Value(X), m_APInt(C))) && C->ule(32)) {
    Shift = 32 - C->getZExtValue();
    Field = createField(B, X, 32);
  } else if (match(&Index, m_And(m_Value(X), m_APInt(C))) &&
             C->isShiftedMask(Shift, Length) && Length == 32) {
    Field = createField(B, X, Shift);
  }
  if (!Field)
    return nullptr;
  Value *Wide = B.CreateIntCast(Field, Index.getType(),
                                /*isSigned=*/Index.isArithmeticShift());
  return Shift ? B.CreateShl(Wide, Shift) : Wide;
}

PreservedAnalyses ExposeIndicesPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  if (!optimizesChecksOf(F))
    return PreservedAnalyses::all();
  SetVector<Instruction *> Indices;
  for (Instruction &I : instructions(F))
    if (auto *GEP = dyn_cast<GetElementPtrInst>(&I))
      for (Value *Index : GEP->indices())
        if (isa<BinaryOperator, CastInst>(Index) &&
            Index->getType()->isIntegerTy(64))
          Indices.insert(cast<Instruction>(Index));

  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction *Index : Indices) {
    if (Value *Exposed = createExposed(*Index)) {
      Index->replaceAllUsesWith(Exposed);
      ++NumExposed;
      Replaced.push_back(Index);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);
  return PreservedAnalyses::none();
}
