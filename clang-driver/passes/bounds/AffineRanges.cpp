//===- AffineRanges.cpp - The bytes that a loop will access ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AffineRanges.h"
#include "Accesses.h"
#include "Clusters.h"
#include "LLVMVersion.h"
#include "Versioning.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omptarget_asan;

/// A signed step and a count of these widths have a product that fits 64 bits.
static constexpr unsigned StepBits = 38, CountBits = 25;

AffineRanges::AffineRanges(Loop &L, Value *LastIteration)
    : L(L), DL(L.getHeader()->getDataLayout()),
      B(L.getHeader()->getContext(), InstSimplifyFolder(DL)) {
  B.SetInsertPoint(L.getLoopPreheader()->getTerminator());
  Count = B.CreateZExt(LastIteration, B.getInt64Ty());
}

Value *AffineRanges::exceedsBits(Value *V, unsigned Bits, bool IsSigned) {
  if (IsSigned && certainSignBits(V, DL) > 64 - Bits)
    return B.getFalse();
  if (IsSigned)
    V = B.CreateAdd(V, B.getInt64(uint64_t(1) << (Bits - 1)));
  return B.CreateICmpUGE(V, B.getInt64(uint64_t(1) << Bits));
}

Value *AffineRanges::distanceOf(const AffineValue &P) {
  return B.CreateMul(B.CreateSExt(P.Step, B.getInt64Ty()), Count);
}

Value *AffineRanges::lastOf(const AffineValue &P) {
  Value *Distance = B.CreateTrunc(distanceOf(P), P.Step->getType());
  return P.First->getType()->isPointerTy() ? B.CreatePtrAdd(P.First, Distance)
                                           : B.CreateAdd(P.First, Distance);
}

std::optional<AffineValue> AffineRanges::of(Value *V) {
  Type *Ty = V->getType();
  if (!Ty->isIntOrPtrTy() || DL.getTypeSizeInBits(Ty) > 64)
    return std::nullopt;
  if (L.isLoopInvariant(V))
    return AffineValue{
        V, Constant::getNullValue(Ty->isPointerTy() ? DL.getIndexType(Ty) : Ty),
        B.getFalse()};
  // The empty entry also ends a cycle.
  if (auto [It, IsNew] = Known.try_emplace(V); !IsNew)
    return It->second;

  std::optional<AffineValue> P;
  if (auto *Phi = dyn_cast<PHINode>(V))
    P = ofPhi(*Phi);
  else if (auto *Operation = dyn_cast<BinaryOperator>(V))
    P = ofArithmetic(*Operation);
  else if (auto *Cast = dyn_cast<CastInst>(V))
    P = ofCast(*Cast);
  else if (auto *GEP = dyn_cast<GetElementPtrInst>(V))
    P = ofElement(*GEP);
  return Known[V] = P;
}

std::optional<AffineValue> AffineRanges::ofPhi(PHINode &Phi) {
  if (Phi.getParent() != L.getHeader())
    return std::nullopt;
  Value *Step = of(PoisonValue::get(Phi.getType()))->Step;
  for (Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
       Next != &Phi;) {
    Value *Rest, *Term;
    auto *GEP = dyn_cast<GetElementPtrInst>(Next);
    if (GEP && all_of(GEP->indices(),
                      [&](Value *Index) { return L.isLoopInvariant(Index); })) {
      Rest = GEP->getPointerOperand();
      Term = emitGEPOffset(&B, DL, GEP, /*NoAssumptions=*/true);
    } else if (match(Next, m_AddLike(m_Value(Rest), m_Value(Term)))) {
      if (L.isLoopInvariant(Rest))
        std::swap(Rest, Term);
    } else if (match(Next, m_Sub(m_Value(Rest), m_Value(Term))) &&
               L.isLoopInvariant(Term)) {
      Term = B.CreateNeg(Term);
    } else {
      return std::nullopt;
    }
    if (!L.isLoopInvariant(Term))
      return std::nullopt;
    Step = B.CreateAdd(Step, Term);
    Next = Rest;
  }
  return AffineValue{Phi.getIncomingValueForBlock(L.getLoopPreheader()), Step,
                     B.getFalse()};
}

std::optional<AffineValue> AffineRanges::ofArithmetic(BinaryOperator &I) {
  std::optional<AffineValue> X = of(I.getOperand(0)), Y = of(I.getOperand(1));
  if (!X || !Y)
    return std::nullopt;
  Value *Wraps = B.CreateOr(X->Wraps, Y->Wraps);
  auto Combine = [&](Instruction::BinaryOps Opcode, Value *ForStep) {
    return AffineValue{B.CreateBinOp(Opcode, X->First, Y->First),
                       B.CreateBinOp(Opcode, X->Step, ForStep), Wraps};
  };
  if (match(&I, m_AddLike(m_Value(), m_Value())))
    return Combine(Instruction::Add, Y->Step);
  if (I.getOpcode() == Instruction::Sub)
    return Combine(Instruction::Sub, Y->Step);
  if (match(&I, m_Not(m_Value())))
    return AffineValue{B.CreateNot(X->First), B.CreateNeg(X->Step), Wraps};
  if (match(&I, m_Shl(m_Value(), m_ConstantInt())))
    return Combine(Instruction::Shl, Y->First);
  if (I.getOpcode() != Instruction::Mul)
    return std::nullopt;
  if (match(X->Step, m_Zero()))
    std::swap(X, Y);
  if (!match(Y->Step, m_Zero()))
    return std::nullopt;
  return Combine(Instruction::Mul, Y->First);
}

std::optional<AffineValue> AffineRanges::ofCast(CastInst &I) {
  std::optional<AffineValue> P = of(I.getOperand(0));
  if (!P || !isa<TruncInst, SExtInst, ZExtInst>(I))
    return std::nullopt;
  AffineValue Result = {B.CreateCast(I.getOpcode(), P->First, I.getType()),
                        B.CreateSExtOrTrunc(P->Step, I.getType()), P->Wraps};
  if (isa<TruncInst>(I))
    return Result;

  unsigned Bits = I.getSrcTy()->getIntegerBitWidth();
  if (Bits > StepBits)
    return std::nullopt;
  bool IsSigned = isa<SExtInst>(I);
  // Two numbers of a bit less have a sum that fits, and one is often uniform.
  if (IsSigned && Bits == 32 && !isa<Constant>(P->Step)) {
    Value *IsLarge = B.CreateIsNeg(B.CreateAdd(P->First, B.getInt32(1 << 30)));
    Result.Wraps = B.CreateOr(
        {P->Wraps, IsLarge, exceedsBits(distanceOf(*P), Bits - 1, IsSigned)});
    return Result;
  }
  Value *Last = B.CreateAdd(B.CreateIntCast(P->First, B.getInt64Ty(), IsSigned),
                            distanceOf(*P));
  Result.Wraps = B.CreateOr(P->Wraps, exceedsBits(Last, Bits, IsSigned));
  return Result;
}

std::optional<AffineValue> AffineRanges::ofElement(GetElementPtrInst &GEP) {
  std::optional<AffineValue> P = of(GEP.getPointerOperand());
  if (!P)
    return std::nullopt;
  Type *IndexType = P->Step->getType();
  SmallVector<Value *> Firsts;
  for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
    std::optional<AffineValue> Index = of(It.getOperand());
    if (!Index)
      return std::nullopt;
    Firsts.push_back(Index->First);
    P->Wraps = B.CreateOr(P->Wraps, Index->Wraps);
    if (match(Index->Step, m_Zero()))
      continue;
    if (Index->Step->getType()->getIntegerBitWidth() <
        IndexType->getIntegerBitWidth())
      return std::nullopt;
    P->Step = B.CreateAdd(
        P->Step,
        B.CreateMul(
            B.CreateTrunc(Index->Step, IndexType),
            ConstantInt::get(IndexType, It.getSequentialElementStride(DL))));
  }
  // Not folded, which might lose sight of the pointer's root.
  P->First = B.Insert(
      GetElementPtrInst::Create(GEP.getSourceElementType(), P->First, Firsts));
  return P;
}

Value *AffineRanges::mayRunLonger(Value *Condition, bool ExitValue) {
  Value *X, *Y;
  if (ExitValue ? match(Condition, m_LogicalOr(m_Value(X), m_Value(Y)))
                : match(Condition, m_LogicalAnd(m_Value(X), m_Value(Y)))) {
    X = mayRunLonger(X, ExitValue);
    Y = mayRunLonger(Y, ExitValue);
    if (X && Y)
      return B.CreateAnd(X, Y);
    return X ? X : Y;
  }

  if (!match(Condition, m_ICmp(m_Value(X), m_Value(Y))))
    return nullptr;
  ICmpInst::Predicate Predicate = cast<ICmpInst>(Condition)->getPredicate();
  std::optional<AffineValue> Left = of(X), Right = of(Y);
  if (!Left || !Right)
    return nullptr;
  Value *Continues = B.CreateICmp(
      ExitValue ? ICmpInst::getInversePredicate(Predicate) : Predicate,
      lastOf(*Left), lastOf(*Right));
  return B.CreateOr({Continues, Left->Wraps, Right->Wraps,
                     exceedsBits(Count, CountBits, /*IsSigned=*/false)});
}

/// The value that \p Index has in the last iteration. One that is extended
/// stays so, which keeps its test narrow.
Value *AffineRanges::lastValueOf(Value *Index) {
  Value *&Last = LastValues[Index];
  auto *Cast = dyn_cast<CastInst>(Index);
  if (!Last)
    Last =
        isa<SExtInst, ZExtInst>(Index)
            ? B.CreateCast(Cast->getOpcode(), lastOf(*of(Cast->getOperand(0))),
                           Index->getType())
            : lastOf(*of(Index));
  return Last;
}

Value *AffineRanges::mayLeaveWindow(const Cluster &C) {
  std::optional<IndexedBytes> Bytes = C.asIndexed();
  if (!Bytes || !L.isLoopInvariant(Bytes->Base))
    return nullptr;
  if (!Bytes->Index)
    return WindowQuery::create(B, *Bytes);
  std::optional<AffineValue> P = Bytes->Index->getType()->isIntegerTy(64)
                                     ? of(Bytes->Index)
                                     : std::nullopt;
  if (!P)
    return C.createMayLeaveTable(B);
  // The window keeps the first index far from the ends of an int.
  auto *Wide = dyn_cast<SExtInst>(Bytes->Index);
  if (Wide && Wide->getSrcTy()->isIntegerTy(32) && Bytes->Stride >= 4) {
    AffineValue Int = *of(Wide->getOperand(0));
    P->Wraps = B.CreateOr(Int.Wraps,
                          exceedsBits(distanceOf(Int), 30, /*IsSigned=*/true));
  }
  auto Leaves = [&](Value *Index) {
    IndexedBytes AtEnd = *Bytes;
    AtEnd.Index = Index;
    return WindowQuery::create(B, AtEnd);
  };
  return B.CreateOr({Leaves(P->First), Leaves(lastValueOf(Bytes->Index)),
                     P->Wraps,
                     exceedsBits(P->Step, StepBits, /*IsSigned=*/true)});
}

Value *AffineRanges::mayLeaveBounds(const Cluster &C) {
  std::optional<AffineValue> P = of(C.Members.front()->Pointer->get());
  if (!P)
    return nullptr;
  Value *Step = B.CreateSExt(P->Step, B.getInt64Ty());
  Value *First = B.Insert(
      GetElementPtrInst::Create(B.getInt8Ty(), P->First, B.getInt64(C.Begin)));
  return B.CreateOr(
      {RangeQuery::create(B, First, C.End - C.Begin, distanceOf(*P)), P->Wraps,
       exceedsBits(Step, StepBits, /*IsSigned=*/true)});
}
