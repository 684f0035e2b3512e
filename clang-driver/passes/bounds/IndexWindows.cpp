//===- IndexWindows.cpp - Tests that the host solves at launch ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IndexWindows.h"
#include "AMDGPU.h"
#include "IndexSum.h"
#include "LinearAddress.h"
#include "Tables.h"
#include "Versioning.h"
#include "omptarget-asan/Launch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace omptarget_asan;

std::optional<IndexedBytes> IndexedBytes::match(Value *Pointer, uint64_t Size) {
  auto *Root =
      dyn_cast<Argument>(getUnderlyingObject(Pointer, /*MaxLookup=*/0));
  if (!Root || !amdgpu::isKernel(*Root->getParent()))
    return std::nullopt;
  // The sum of two such numbers fits a term.
  constexpr unsigned Bits = 30;
  LinearAddress Address(Pointer, Root->getParent()->getDataLayout());
  if (Address.Base->stripPointerCasts() != Root ||
      Address.Offset.getBitWidth() != 64 ||
      !Address.Offset.isSignedIntN(Bits) || !isUIntN(Bits, Size) ||
      Address.Indices.size() > 1)
    return std::nullopt;

  int32_t Begin = Address.Offset.getSExtValue();
  IndexedBytes Bytes = {nullptr,
                        {Root->getArgNo(), 0, Begin, Begin + int32_t(Size)}};
  for (const auto &[Index, Scale] : Address.Indices) {
    if (Scale.isZero() || !Scale.isIntN(Bits))
      return std::nullopt;
    Bytes.Index = Index;
    Bytes.Term.Stride = Scale.getZExtValue();
  }
  return Bytes;
}

static abi::IndexType typeOfIndex(const Value *Index, const DataLayout &DL) {
  if (Index && fitsInt32(Index, DL))
    return abi::IndexType::Int32;
  return !Index || fitsUInt32(Index, DL) ? abi::IndexType::UInt32
                                         : abi::IndexType::Int64;
}

void IndexWindows::extend(Terms &All, const abi::WindowTerm &Term) {
  auto &[Begin, End] =
      All.try_emplace({Term.Argument, Term.Stride}, Term.Begin, Term.End)
          .first->second;
  Begin = std::min(Begin, Term.Begin);
  End = std::max(End, Term.End);
}

std::optional<IndexWindows::TestID>
IndexWindows::add(Instruction &Place, Value *Pointer, Value *Size) {
  auto *FixedSize = dyn_cast<ConstantInt>(Size);
  std::optional<IndexedBytes> Bytes =
      FixedSize ? IndexedBytes::match(Pointer, FixedSize->getZExtValue())
                : std::nullopt;
  if (!Bytes)
    return std::nullopt;
  // A query may fail in a correct program, and must not take an access with it.
  bool IsQuery = RangeQuery::match(Place).has_value();
  BasicBlock *Block = Place.getParent();
  auto [It, IsNew] =
      TestOfIndex.try_emplace({Block, Bytes->Index, IsQuery}, Tests.size());
  TestID ID = It->second;
  if (IsNew)
    Tests.push_back({Bytes->Index,
                     {typeOfIndex(Bytes->Index, F.getDataLayout()), {}},
                     IsQuery ? Block : nullptr});
  extend(Tests[ID].Window.second, Bytes->Term);
  if (!Bytes->Index && !IsQuery)
    extend(AllFixed.Window.second, Bytes->Term);
  return ID;
}

void IndexWindows::joinQueries() {
  DenseMap<BasicBlock *, TestID> IndexedQueries;
  for (auto [ID, T] : enumerate(Tests))
    if (T.Index && T.Guard)
      IndexedQueries.try_emplace(T.Guard, ID);
  for (Test &T : Tests) {
    auto Indexed = IndexedQueries.find(T.Guard);
    if (T.Index || Indexed == IndexedQueries.end())
      continue;
    T.Joined = Indexed->second;
    for (const auto &[Key, Span] : T.Window.second)
      extend(Tests[*T.Joined].Window.second,
             {Key.first, Key.second, Span.first, Span.second});
  }
}

bool IndexWindows::allocate(const Shape &Window) {
  const auto &[Type, Parts] = Window;
  uint32_t Size = sizeOfWindow(Type);
  if (Offsets.count(Window))
    return true;
  if (NumBytes + Size > abi::WindowTable::MaxBytes)
    return false;
  Offsets[Window] = std::exchange(NumBytes, NumBytes + Size);
  ++Table.front();
  Table.append({uint32_t(Type), uint32_t(Parts.size())});
  for (const auto &[Key, Span] : Parts)
    Table.append(
        {Key.first, Key.second, uint32_t(Span.first), uint32_t(Span.second)});
  return true;
}

Value *IndexWindows::createTest(IRBuilderBase &B, const Test &T, bool IsRare) {
  if (T.Joined)
    return allocate(Tests[*T.Joined].Window) ? B.getFalse() : nullptr;
  if (!allocate(T.Window))
    return nullptr;

  uint32_t Size = sizeOfWindow(T.Window.first);
  IRBuilder<> Entry(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  IntegerType *Ty = B.getIntNTy(Size / 2 * CHAR_BIT);
  auto Load = [&](uint32_t Field) {
    return amdgpu::createImplicitArgumentLoad(
        IsRare ? B : Entry, Ty,
        abi::ArgumentInfo::endOffset(F.arg_size()) + Offsets[T.Window] +
            Field * Size / 2);
  };
  if (!T.Index)
    return amdgpu::createIsZeroHere(B, Load(1));
  // Frozen, or the difference would get an induction variable of its own.
  Value *Position =
      B.CreateSub(B.CreateFreeze(B.CreateSExtOrTrunc(T.Index, Ty)), Load(0));
  return B.CreateICmpUGE(Position, Load(1));
}

Value *IndexWindows::createIsOutside(IRBuilderBase &B, TestID ID, bool IsRare) {
  return createTest(B, Tests[ID], IsRare);
}

Value *IndexWindows::createMayBeOutside(IRBuilderBase &B, TestID ID) {
  const Test &T = Tests[ID];
  return T.Index || T.Window == AllFixed.Window
             ? nullptr
             : createTest(B, AllFixed, /*IsRare=*/false);
}

void IndexWindows::finish() {
  if (NumBytes)
    exportTable(*F.getParent(), ConstantDataArray::get(F.getContext(), Table),
                F.getName() + abi::WindowTable::Suffix);
}
