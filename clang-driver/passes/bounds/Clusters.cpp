//===- Clusters.cpp - Accesses at fixed distances -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Clusters.h"
#include "AMDGPU.h"
#include "Accesses.h"
#include "IndexSum.h"
#include "LLVMVersion.h"
#include "LinearAddress.h"
#include "Versioning.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>
#include <set>

using namespace llvm;
using namespace omptarget_asan;

/// Far beyond any struct or tile, and far from overflow.
static constexpr unsigned MaxOffsetBits = 24;

namespace {

/// Values and their factors.
using Terms = std::map<Value *, uint64_t>;
/// The terms of a 32-bit index, and the size of an element.
using NarrowTerms = std::pair<Terms, uint64_t>;

/// An index that is computed in 32 bits, and then extended.
struct NarrowPart {
  Value *Index;
  NarrowTerms Variable;
  int32_t Addend;
};

/// An address. Those whose variable parts are equal lie at a fixed distance.
struct Position {
  Position(Value *Pointer, const DataLayout &DL, Distances Kind);

  std::pair<Terms, std::multiset<NarrowTerms>> Variable;
  APInt Offset;
  SmallVector<NarrowPart, 1> Narrow;
};

} // namespace

static Terms termsOf(const IndexSum &Sum) {
  Terms All;
  for (const auto &[Term, Factor] : Sum.Terms)
    All[Term] = Factor.getZExtValue();
  return All;
}

static std::optional<NarrowPart> matchNarrow(Value *Index, const APInt &Scale,
                                             const DataLayout &DL) {
  if (Scale.getBitWidth() != 64 || !Index->getType()->isIntegerTy(64) ||
      !Scale.isStrictlyPositive() || !Scale.isIntN(MaxOffsetBits) ||
      !(fitsInt32(Index, DL) || fitsUInt32(Index, DL)))
    return std::nullopt;
  IndexSum Sum(APInt(32, 0));
  Sum.add(Index, APInt(32, 1));
  if (!(Sum.Constant.sext(64) * Scale).isSignedIntN(MaxOffsetBits - 1))
    return std::nullopt;
  return NarrowPart{Index,
                    {termsOf(Sum), Scale.getZExtValue()},
                    int32_t(Sum.Constant.getSExtValue())};
}

Position::Position(Value *Pointer, const DataLayout &DL, Distances Kind) {
  LinearAddress Address(Pointer, DL);
  IndexSum Sum(Address.Offset);
  for (const auto &[Index, Scale] : Address.Indices)
    Sum.add(Index, Scale);
  Variable.first = termsOf(Sum);
  Variable.first[Address.Base] = 1;
  Offset = Sum.Constant;
  if (Kind == Distances::Certain)
    return;
  for (const auto &[Index, Scale] : Sum.Terms) {
    if (std::optional<NarrowPart> Part = matchNarrow(Index, Scale, DL)) {
      Variable.first.erase(Index);
      Variable.second.insert(Part->Variable);
      Offset += Scale * Part->Addend;
      Narrow.push_back(std::move(*Part));
    }
  }
}

/// Adds the 32-bit indices of a member at \p Own to \p C, whose first member
/// is at \p First.
static void addNarrowIndices(Cluster &C, const Position &First,
                             const Position &Own, const DataLayout &DL) {
  for (auto [Range, Model] : zip_equal(C.NarrowIndices, First.Narrow)) {
    for (const NarrowPart &Part : Own.Narrow) {
      if (Part.Variable != Model.Variable)
        continue;
      Range.Lowest = std::min(Range.Lowest, Part.Addend - Model.Addend);
      Range.Highest = std::max(Range.Highest, Part.Addend - Model.Addend);
      if (!fitsInt32(Part.Index, DL))
        Range.Min = 0;
      if (!fitsUInt32(Part.Index, DL))
        Range.Max = INT32_MAX;
    }
  }
}

/// Whether \p Index cannot wrap if \p Bytes are in their window. That keeps the
/// index of an element of four bytes or more far from the ends of its type.
static bool isConfinedBy(const Cluster::NarrowIndex &Index,
                         const IndexedBytes &Bytes) {
  return Index.First == Bytes.Index && Bytes.Stride >= 4 &&
         (Index.Min < 0 || Bytes.Begin <= int64_t(Index.Lowest) * Bytes.Stride);
}

static int64_t slackOf(const Cluster::NarrowIndex &Index) {
  return (Index.Max - Index.Min) - (Index.Highest - Index.Lowest);
}

static bool needsWrapTest(const Cluster::NarrowIndex &Index,
                          const std::optional<IndexedBytes> &Bytes) {
  return slackOf(Index) < UINT32_MAX && !(Bytes && isConfinedBy(Index, *Bytes));
}

bool Cluster::mayWrap() const {
  std::optional<IndexedBytes> Bytes = asIndexed();
  return any_of(NarrowIndices, [&](const NarrowIndex &Index) {
    return needsWrapTest(Index, Bytes);
  });
}

Value *Cluster::createWraps(IRBuilderBase &B) const {
  std::optional<IndexedBytes> Bytes = asIndexed();
  Value *Wraps = B.getFalse();
  for (const NarrowIndex &Index : NarrowIndices) {
    if (!needsWrapTest(Index, Bytes))
      continue;
    // Frozen, so that nothing is concluded from its flags.
    Value *First = B.CreateFreeze(B.CreateTrunc(Index.First, B.getInt32Ty()));
    Value *Lowest = B.CreateAdd(First, B.getInt32(Index.Lowest - Index.Min));
    Wraps =
        B.CreateOr(B.CreateICmpUGT(Lowest, B.getInt32(slackOf(Index))), Wraps);
  }
  return Wraps;
}

Value *Cluster::createLowestPointer(IRBuilderBase &B) const {
  return B.CreatePtrAdd(Members.front()->Pointer->get(), B.getInt64(Begin));
}

std::optional<IndexedBytes> Cluster::asIndexed() const {
  return IndexedBytes::match(Members.front()->Pointer->get(), Begin, End);
}

Value *Cluster::createNarrowPointer() const {
  IRBuilder<> B(&Members.front()->instruction());
  return asIndexed()->createNarrowPointer(B);
}

void Cluster::addressFrom(Value *Lowest) const {
  SmallVector<WeakTrackingVH> Replaced;
  for (auto [A, Offset] : zip_equal(Members, Offsets)) {
    IRBuilder<> B(&A->instruction());
    Value *Pointer = Offset == Begin
                         ? Lowest
                         : B.CreatePtrAdd(Lowest, B.getInt64(Offset - Begin));
    // The type of a call is fixed. The code generator sees through the cast.
    if (isa<CallBase>(A->instruction()))
      Pointer = B.CreateAddrSpaceCast(Pointer, A->Pointer->get()->getType());
    Replaced.push_back(A->Pointer->get());
    A->Pointer->set(Pointer);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
}

/// The bytes that \p C may reach, if its index is confined.
static std::optional<IndexedBytes> reachOfLookUp(const Cluster &C) {
  constexpr unsigned MaxIndexBits = 12;
  std::optional<IndexedBytes> Bytes = C.asIndexed();
  if (!Bytes || !Bytes->Index || Bytes->Begin < 0 ||
      (!C.NarrowIndices.empty() && C.Members.size() > 1))
    return std::nullopt;
  APInt Last = certainBits(Bytes->Index,
                           C.Members.front()->instruction().getDataLayout())
                   .getMaxValue();
  if (Last.isNegative() || !Last.isIntN(MaxIndexBits) ||
      !isUIntN(MaxOffsetBits - MaxIndexBits, Bytes->Stride))
    return std::nullopt;
  return IndexedBytes{
      Bytes->Base, nullptr, 0, Bytes->Begin,
      int32_t(Bytes->End + Last.getZExtValue() * Bytes->Stride)};
}

Value *Cluster::table() const {
  std::optional<IndexedBytes> Reach = reachOfLookUp(*this);
  return Reach ? Reach->Base : nullptr;
}

Value *Cluster::createMayLeaveTable(IRBuilderBase &B) const {
  std::optional<IndexedBytes> Reach = reachOfLookUp(*this);
  return Reach ? WindowQuery::create(B, *Reach) : nullptr;
}

bool omptarget_asan::canCluster(const Access &A) {
  return A.Kind != Access::Call &&
         isUIntN(MaxOffsetBits, A.fixedSize().value_or(UINT64_MAX));
}

SmallVector<Cluster, 2>
omptarget_asan::clusterAccesses(ArrayRef<Access> Accesses, Distances Kind) {
  SmallVector<Cluster, 2> Clusters;
  SmallVector<Position, 0> Firsts;
  std::map<decltype(Position::Variable), size_t> Numbers;

  for (const Access &A : Accesses) {
    if (!canCluster(A))
      continue;
    const DataLayout &DL = A.instruction().getDataLayout();
    Position Own(A.Pointer->get(), DL, Kind);
    if (!Own.Offset.isSignedIntN(MaxOffsetBits))
      continue;
    auto [It, IsNew] = Numbers.try_emplace(Own.Variable, Clusters.size());
    if (IsNew) {
      Firsts.push_back(Own);
      Clusters.emplace_back();
      for (const NarrowPart &Part : Own.Narrow)
        Clusters.back().NarrowIndices.push_back({Part.Index});
    }
    Cluster &C = Clusters[It->second];
    const Position &First = Firsts[It->second];
    int64_t Offset = Own.Offset.getSExtValue() - First.Offset.getSExtValue();
    C.Members.push_back(&A);
    C.Offsets.push_back(Offset);
    C.Begin = std::min(C.Begin, Offset);
    C.End = std::max<int64_t>(C.End, Offset + *A.fixedSize());
    addNarrowIndices(C, First, Own, DL);
  }
  return Clusters;
}

size_t omptarget_asan::countNodeLoads(ArrayRef<Access> Accesses) {
  Instruction &First = Accesses.front().instruction();
  const DataLayout &DL = First.getDataLayout();
  Value *Node = LinearAddress(Accesses.front().Pointer->get(), DL).Base;
  if (!isa<PHINode>(Node) || joinsVersions(*Node) || findRoot(Node) ||
      !is_contained({amdgpu::Flat, amdgpu::Global},
                    Node->getType()->getPointerAddressSpace()))
    return 0;

  size_t Count = 0;
  for (Instruction *I = &First;
       I && Count < Accesses.size() && !I->mayHaveSideEffects();
       I = I->getNextNode()) {
    const Access &A = Accesses[Count];
    if (I != &A.instruction())
      continue;
    LinearAddress Field(A.Pointer->get(), DL);
    if (!isa<LoadInst>(I) || Field.Base != Node || !Field.Indices.empty() ||
        Field.Offset.uge(MaxNodeSize) || A.Alignment > MaxNodeSize ||
        Field.Offset.getZExtValue() + *A.fixedSize() > MaxNodeSize)
      break;
    ++Count;
  }
  return Count > 1 ? Count : 0;
}
