//===- Taint.cpp - Follows uninitialized bytes through copies -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Taint.h"
#include "omptarget-asan/Data.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

bool data::canFollow(Type *Ty, const DataLayout &DL) {
  bool IsPlain = Ty->isPointerTy() ||
                 (!Ty->isScalableTy() &&
                  (Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy()));
  return IsPlain && DL.typeSizeEqualsStoreSize(Ty->getScalarType()) &&
         DL.getTypeStoreSize(Ty) <= abi::data::MaxAccessSize;
}

Value *data::createBits(IRBuilderBase &B, Value *V) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  return B.CreateBitOrPointerCast(
      V, B.getIntNTy(DL.getTypeSizeInBits(V->getType())));
}

uint64_t data::fullMask(uint64_t Size) {
  return maskTrailingOnes<uint64_t>(Size);
}

namespace {
/// Some bytes of a result are those of an operand.
struct Move {
  Value *From;
  /// By how many bytes they move up.
  int Shift;
  /// The mask of those bytes, in the result.
  uint64_t Keeps;
};
} // namespace

/// The mask of the bytes in which \p Bits has only ones.
static uint64_t wholeBytesOf(const APInt &Bits) {
  uint64_t Mask = 0;
  for (unsigned Byte = 0; Byte < Bits.getBitWidth() / 8; ++Byte)
    Mask |= uint64_t(Bits.extractBitsAsZExtValue(8, Byte * 8) == 0xff) << Byte;
  return Mask;
}

static SmallVector<Move, 2> movesOfVector(Instruction &I, uint64_t All) {
  int Size = I.getDataLayout().getTypeStoreSize(I.getType()->getScalarType());
  Value *Vector, *Element;
  uint64_t Index;
  auto IsInside = [&] {
    return Index < cast<FixedVectorType>(Vector->getType())->getNumElements();
  };
  if (match(&I, m_ExtractElt(m_Value(Vector), m_ConstantInt(Index))) &&
      IsInside())
    return {{Vector, -int(Index) * Size, All}};
  if (match(&I, m_InsertElt(m_Value(Vector), m_Value(Element),
                            m_ConstantInt(Index))) &&
      IsInside()) {
    uint64_t Slot = fullMask(Size) << Index * Size;
    return {{Element, int(Index) * Size, Slot}, {Vector, 0, All & ~Slot}};
  }

  SmallVector<Move, 2> Moves;
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    int Length =
        cast<FixedVectorType>(I.getOperand(0)->getType())->getNumElements();
    for (auto [To, From] : enumerate(Shuffle->getShuffleMask()))
      if (From >= 0)
        Moves.push_back({I.getOperand(From / Length),
                         (int(To) - From % Length) * Size,
                         fullMask(Size) << To * Size});
  }
  return Moves;
}

/// How SROA and InstCombine pack variables into an integer, and unpack them.
static SmallVector<Move, 2> movesOfInteger(Instruction &I, uint64_t All) {
  Value *Left, *Right;
  const APInt *Number;
  if (isa<TruncInst, ZExtInst>(I))
    return {{I.getOperand(0), 0, All}};
  if (match(&I, m_Shift(m_Value(Left), m_APInt(Number))) &&
      Number->ult(Number->getBitWidth()) && Number->urem(8) == 0) {
    int Bytes = int(Number->getZExtValue() / 8);
    return {{Left, I.getOpcode() == Instruction::Shl ? Bytes : -Bytes, All}};
  }
  if (match(&I, m_And(m_Value(Left), m_APInt(Number))))
    return {{Left, 0, wholeBytesOf(*Number)}};
  if (!match(&I, m_Or(m_Value(Left), m_Value(Right))))
    return {};
  auto ZerosOf = [&](Value *V) {
    return wholeBytesOf(computeKnownBits(V, I.getDataLayout()).Zero);
  };
  return {{Left, 0, ZerosOf(Right)}, {Right, 0, ZerosOf(Left)}};
}

/// None unless \p I copies bytes, and is no phi or select.
static SmallVector<Move, 2> movesOf(Instruction &I) {
  const DataLayout &DL = I.getDataLayout();
  if (!I.getNumOperands() || !canFollow(I.getType(), DL) ||
      !canFollow(I.getOperand(0)->getType(), DL))
    return {};
  uint64_t All = fullMask(DL.getTypeStoreSize(I.getType()));
  if (isa<BitCastInst, PtrToIntInst, IntToPtrInst, FreezeInst>(I))
    return {{I.getOperand(0), 0, All}};
  SmallVector<Move, 2> Moves = movesOfVector(I, All);
  if (Moves.empty() && I.getType()->isIntegerTy())
    Moves = movesOfInteger(I, All);
  erase_if(Moves, [](const Move &M) { return !M.Keeps; });
  return Moves;
}

/// Whether each byte of \p V depends on all those of a scalar operand.
static bool isConversion(const Value &V) {
  const auto *Cast = dyn_cast<CastInst>(&V);
  return isa<SExtInst, FPExtInst, FPTruncInst, SIToFPInst, UIToFPInst,
             FPToSIInst, FPToUIInst>(V) &&
         !V.getType()->isVectorTy() &&
         canFollow(Cast->getSrcTy(), Cast->getDataLayout()) &&
         canFollow(Cast->getDestTy(), Cast->getDataLayout());
}

static SmallVector<Value *, 2> copiedOperandsOf(Value &V) {
  if (isConversion(V))
    return {cast<CastInst>(V).getOperand(0)};
  if (auto *Phi = dyn_cast<PHINode>(&V))
    return SmallVector<Value *, 2>(Phi->incoming_values());
  if (auto *Select = dyn_cast<SelectInst>(&V);
      Select && !Select->getCondition()->getType()->isVectorTy())
    return {Select->getTrueValue(), Select->getFalseValue()};
  SmallVector<Value *, 2> Operands;
  if (auto *I = dyn_cast<Instruction>(&V))
    for (const Move &M : movesOf(*I))
      Operands.push_back(M.From);
  return Operands;
}

SmallSetVector<Value *, 4> data::findOrigins(Value *V) {
  SmallSetVector<Value *, 4> Origins;
  SmallSetVector<Value *, 8> Seen;
  Seen.insert(V);
  for (size_t Next = 0; Next < Seen.size(); ++Next) {
    Value *Each = Seen[Next];
    if (isa<LoadInst, CallBase, Argument>(Each))
      Origins.insert(Each);
    else
      for (Value *Operand : copiedOperandsOf(*Each))
        Seen.insert(Operand);
  }
  return Origins;
}

void TaintTracker::addSource(Value &V, Value *Mask, Value *Address) {
  unsigned Number = Numbers.size();
  Numbers[&V] = Number;
  Known[&V] = {Mask, Address,
               ConstantInt::get(Type::getInt32Ty(V.getContext()), Number)};
}

SmallVector<std::pair<Value *, unsigned>, 2>
TaintTracker::sourcesOf(Value *V) const {
  SmallVector<std::pair<Value *, unsigned>, 2> Sources;
  for (Value *Origin : findOrigins(V))
    if (auto It = Numbers.find(Origin); It != Numbers.end())
      Sources.push_back(*It);
  return Sources;
}

static Taint createSelect(IRBuilderBase &B, Value *Condition,
                          const Taint &IfTrue, const Taint &IfFalse) {
  return {B.CreateSelect(Condition, IfTrue.Mask, IfFalse.Mask),
          B.CreateSelect(Condition, IfTrue.Address, IfFalse.Address),
          B.CreateSelect(Condition, IfTrue.Source, IfFalse.Source)};
}

Taint TaintTracker::propagate(Instruction &Copy) {
  IRBuilder<> B(&Copy);
  if (auto *Phi = dyn_cast<PHINode>(&Copy)) {
    auto Create = [&](Type *Ty) {
      return B.CreatePHI(Ty, Phi->getNumIncomingValues());
    };
    PHINode *Mask = Create(B.getInt64Ty()), *Address = Create(B.getInt64Ty()),
            *Source = Create(B.getInt32Ty());
    Known[Phi] = {Mask, Address, Source};
    for (auto [Incoming, From] : zip(Phi->incoming_values(), Phi->blocks())) {
      Taint Part = taintOf(Incoming);
      Mask->addIncoming(Part.Mask, From);
      Address->addIncoming(Part.Address, From);
      Source->addIncoming(Part.Source, From);
    }
    return {Mask, Address, Source};
  }
  if (auto *Select = dyn_cast<SelectInst>(&Copy)) {
    Taint IfTrue = taintOf(Select->getTrueValue());
    return createSelect(B, Select->getCondition(), IfTrue,
                        taintOf(Select->getFalseValue()));
  }
  if (isConversion(Copy)) {
    auto AllOf = [&](const Value *V) {
      return B.getInt64(
          fullMask(Copy.getDataLayout().getTypeStoreSize(V->getType())));
    };
    Taint Whole = taintOf(Copy.getOperand(0));
    Whole.Mask =
        B.CreateSelect(B.CreateICmpEQ(Whole.Mask, AllOf(Copy.getOperand(0))),
                       AllOf(&Copy), B.getInt64(0));
    return Whole;
  }

  std::optional<Taint> Sum;
  for (const Move &M : movesOf(Copy)) {
    Taint Part = taintOf(M.From);
    Part.Mask = B.CreateAnd(M.Shift < 0 ? B.CreateLShr(Part.Mask, -M.Shift)
                                        : B.CreateShl(Part.Mask, M.Shift),
                            M.Keeps);
    if (Sum) {
      Value *Mask = B.CreateOr(Sum->Mask, Part.Mask);
      Part = createSelect(B, B.CreateIsNotNull(Sum->Mask), *Sum, Part);
      Part.Mask = Mask;
    }
    Sum = Part;
  }
  assert(Sum && "a value with sources is a copy");
  return *Sum; // NOLINT(bugprone-unchecked-optional-access): as asserted.
}

Taint TaintTracker::taintOf(Value *V) {
  if (auto It = Known.find(V); It != Known.end())
    return It->second;
  IRBuilder<> B(V->getContext());
  Taint Result = sourcesOf(V).empty()
                     ? Taint{B.getInt64(0), B.getInt64(0), B.getInt32(0)}
                     : propagate(*cast<Instruction>(V));
  return Known[V] = Result;
}
