//===- IndexSum.cpp - An index as a sum of terms --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IndexSum.h"
#include "LLVMVersion.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omptarget_asan;

static constexpr unsigned MaxSumDepth = 8;

void IndexSum::add(Value *V, const APInt &Factor, unsigned Depth) {
  unsigned Width = Constant.getBitWidth();
  unsigned OwnWidth = V->getType()->getScalarSizeInBits();
  auto AddWhole = [&] {
    Terms.insert({V, APInt(Width, 0)}).first->second += Factor;
  };
  Value *X, *Y;
  const APInt *C;
  if (match(V, m_APInt(C))) {
    Constant += C->sextOrTrunc(Width) * Factor;
    return;
  }
  if (OwnWidth < Width || Depth++ == MaxSumDepth)
    return AddWhole();

  if (match(V, m_AddLike(m_Value(X), m_Value(Y)))) {
    add(X, Factor, Depth);
    return add(Y, Factor, Depth);
  }
  if (match(V, m_Sub(m_Value(X), m_Value(Y)))) {
    add(X, Factor, Depth);
    return add(Y, -Factor, Depth);
  }
  if (match(V, m_Mul(m_Value(X), m_APInt(C))))
    return add(X, Factor * C->trunc(Width), Depth);
  if (match(V, m_Shl(m_Value(X), m_APInt(C))))
    return add(X, Factor.shl(*C), Depth);

  // A cast leaves the low bits as they are.
  if (isa<TruncInst, SExtInst, ZExtInst>(V)) {
    X = cast<CastInst>(V)->getOperand(0);
    if (X->getType()->getScalarSizeInBits() >= Width)
      return add(X, Factor, Depth);
  }
  AddWhole();
}

bool omptarget_asan::isIndexArithmetic(const Instruction &I) {
  return I.getType()->isIntOrPtrTy() && !I.getType()->isIntegerTy(1) &&
         is_contained<unsigned>(
             {Instruction::Add, Instruction::Sub, Instruction::Or,
              Instruction::Shl, Instruction::SExt, Instruction::ZExt,
              Instruction::Trunc, Instruction::PtrToInt, Instruction::Freeze,
              Instruction::GetElementPtr},
             I.getOpcode());
}

bool omptarget_asan::fitsInt32(const Value *Index, const DataLayout &DL) {
  return Index->getType()->getScalarSizeInBits() - certainSignBits(Index, DL) <
         32;
}

bool omptarget_asan::fitsUInt32(const Value *Index, const DataLayout &DL) {
  return certainBits(Index, DL).countMaxActiveBits() <= 32;
}
