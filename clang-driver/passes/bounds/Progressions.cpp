//===- Progressions.cpp - Indices at a run-time stride --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Progressions.h"
#include "Accesses.h"

using namespace llvm;
using namespace omptarget_asan;

/// Far beyond any count of planes, and far from overflow.
static constexpr unsigned MaxFactorBits = 24;

Progressions::Member::Member(const Cluster &C) : C(&C), Bytes(C.asIndexed()) {
  // A window of single bytes may span over half of its index's type.
  if (!Bytes || !Bytes->Index || Bytes->Stride < 2 || C.mayWrap())
    return;
  const DataLayout &DL = C.Members.front()->instruction().getDataLayout();
  IsSigned = fitsInt32(Bytes->Index, DL);
  unsigned Width = IsSigned || fitsUInt32(Bytes->Index, DL) ? 32 : 64;
  Index.emplace(APInt(Width, 0)).add(Bytes->Index, APInt(Width, 1));
  if (any_of(Index->Terms, [](auto &Term) {
        return !Term.second.isSignedIntN(MaxFactorBits);
      }))
    Index.reset();
}

int64_t Progressions::Member::factorOf(Value *Term) const {
  auto *It = Index->Terms.find(Term);
  return It == Index->Terms.end() ? 0 : It->second.getSExtValue();
}

Value *Progressions::Member::findStride(const Member &Other) const {
  auto ShapeOf = [](const Member &M) {
    return std::tuple(M.Bytes->Base, M.Bytes->Stride, M.Bytes->Begin,
                      M.Bytes->End, M.IsSigned, M.Index->Constant.getBitWidth(),
                      M.Index->Constant.getSExtValue());
  };
  if (!Index || !Other.Index || ShapeOf(*this) != ShapeOf(Other))
    return nullptr;
  Value *Stride = nullptr;
  for (const Member *Each : {this, &Other}) {
    for (Value *Term : make_first_range(Each->Index->Terms)) {
      if (Term == Stride || factorOf(Term) == Other.factorOf(Term))
        continue;
      if (Stride)
        return nullptr;
      Stride = Term;
    }
  }
  return Stride;
}

bool Progressions::Progression::admits(const Member &M) const {
  Value *Own = Lowest.findStride(M);
  return Own && (!Stride || Own == Stride);
}

bool Progressions::continues(const Cluster &C) const {
  Member M(C);
  return any_of(All,
                [&](const Progression &P) { return P.Stride && P.admits(M); });
}

void Progressions::add(const Cluster &C) {
  Member M(C);
  Progression *Found = nullptr;
  for (Progression &P : All)
    if (P.admits(M) && (!Found || (P.Stride && !Found->Stride)))
      Found = &P;
  if (!Found)
    return All.push_back({M, M});

  Found->HasInnerMembers = Found->Stride;
  Value *Stride = Found->Stride = Found->Lowest.findStride(M);
  if (M.factorOf(Stride) < Found->Lowest.factorOf(Stride))
    Found->Lowest = M;
  else if (M.factorOf(Stride) > Found->Highest.factorOf(Stride))
    Found->Highest = M;
}

SmallVector<const Cluster *> Progressions::ends() const {
  SmallVector<const Cluster *> Ends;
  for (const Progression &P : All) {
    Ends.push_back(P.Lowest.C);
    if (P.Stride)
      Ends.push_back(P.Highest.C);
  }
  return Ends;
}

Value *Progressions::createWraps(IRBuilderBase &B) const {
  Value *Wraps = B.getFalse();
  for (const auto &[Lowest, Highest, Stride, HasInnerMembers] : All) {
    if (!HasInnerMembers)
      continue;
    // The ends must be less than 2^31 apart, as any in a window are.
    int64_t Longest =
        INT32_MAX / (Highest.factorOf(Stride) - Lowest.factorOf(Stride));
    Type *Ty = B.getIntNTy(Lowest.Index->Constant.getBitWidth());
    Value *Length = B.CreateSExtOrTrunc(B.CreateFreeze(Stride), Ty);
    Wraps = B.CreateOr(
        B.CreateICmpUGT(B.CreateAdd(Length, ConstantInt::get(Ty, Longest)),
                        ConstantInt::get(Ty, 2 * Longest)),
        Wraps);
  }
  return Wraps;
}
