//===- FillTest.cpp - Compares a value with the fill ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FillTest.h"
#include "Markers.h"
#include "Taint.h"
#include "omptarget-asan/Data.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using abi::data::WordSize;

SmallVector<Value *, 4> data::splitIntoPieces(IRBuilderBase &B, Value *V,
                                              uint32_t PieceSize) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  unsigned Count = DL.getTypeStoreSize(V->getType()) / PieceSize;
  Value *Vector =
      B.CreateBitCast(createBits(B, V),
                      FixedVectorType::get(B.getIntNTy(PieceSize * 8), Count));
  SmallVector<Value *, 4> Pieces;
  for (unsigned I = 0; I < Count; ++I)
    Pieces.push_back(B.CreateExtractElement(Vector, I));
  return Pieces;
}

FillTest::FillTest(IRBuilderBase &B, Value *V, uint32_t PieceSize)
    : PieceSize(PieceSize) {
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  for (Value *Piece : splitIntoPieces(B, V, PieceSize))
    Matches.push_back(B.CreateICmpEQ(Piece, getFill(Piece->getType(), DL)));
}

Value *FillTest::createMask(IRBuilderBase &B) const {
  Value *Mask = B.getInt64(0);
  for (auto [I, Match] : enumerate(Matches))
    Mask = B.CreateOr(
        B.CreateSelect(Match, B.getInt64(fullMask(PieceSize) << I * PieceSize),
                       B.getInt64(0)),
        Mask);
  return Mask;
}

uint32_t data::pieceSizeOf(const Access &A) {
  return A.ElementSize % WordSize ? 1 : WordSize;
}
