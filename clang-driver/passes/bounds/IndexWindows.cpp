//===- IndexWindows.cpp - Tests that the host solves at launch ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IndexWindows.h"
#include "AMDGPU.h"
#include "BoundsSource.h"
#include "IndexSum.h"
#include "Tables.h"
#include "omptarget-asan/Launch.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include <set>

using namespace llvm;
using namespace omptarget_asan;

static abi::IndexType typeOfIndex(const Value *Index, const DataLayout &DL) {
  if (Index && fitsInt32(Index, DL))
    return abi::IndexType::Int32;
  return !Index || fitsUInt32(Index, DL) ? abi::IndexType::UInt32
                                         : abi::IndexType::Int64;
}

static bool isSumOfInt32(const Value *Index, const DataLayout &DL) {
  const auto *Sum = dyn_cast<AddOperator>(Index);
  return Sum && all_of(Sum->operand_values(),
                       [&](const Value *V) { return fitsInt32(V, DL); });
}

IndexWindows::Test::Test(Value *Index, BasicBlock *Guard, const DataLayout &DL)
    : Index(Index), Window{typeOfIndex(Index, DL), Index && Guard, {}},
      Guard(Guard) {
  // A narrow window holds neither end of the type.
  Saturates = Window.IsNarrow && Window.Type == abi::IndexType::Int64 &&
              isSumOfInt32(Index, DL);
  if (Saturates)
    Window.Type = abi::IndexType::Int32;
}

Value *IndexWindows::Test::createIndex(IRBuilderBase &B, Type *Ty) const {
  if (!Saturates)
    return B.CreateSExtOrTrunc(Index, Ty);
  auto *Sum = cast<AddOperator>(Index);
  return B.CreateBinaryIntrinsic(Intrinsic::sadd_sat,
                                 B.CreateTrunc(Sum->getOperand(0), Ty),
                                 B.CreateTrunc(Sum->getOperand(1), Ty));
}

void IndexWindows::extend(Terms &All, const abi::WindowTerm &Term) {
  auto &[Begin, End] =
      All.try_emplace({Term.Argument, Term.Stride}, Term.Begin, Term.End)
          .first->second;
  Begin = std::min(Begin, Term.Begin);
  End = std::max(End, Term.End);
}

std::optional<IndexWindows::TestID>
IndexWindows::add(Instruction &Place, const IndexedBytes &Bytes) {
  // A query may fail in a correct program, and must not take an access with it.
  bool IsQuery = WindowQuery::match(Place).has_value();
  BasicBlock *Block = Place.getParent();
  abi::WindowTerm Term = {0, Bytes.Stride, Bytes.Begin, Bytes.End};
  Value *Pointer = Bytes.Base->stripPointerCasts();
  if (Argument *Arg = Bytes.argument()) {
    Term.Argument = Arg->getArgNo();
  } else {
    // An access has no other version to run if the guess is wrong.
    std::optional<unsigned> Field =
        IsQuery ? Loaded.holding(*Pointer) : std::nullopt;
    if (!Field)
      return std::nullopt;
    Term.Argument = F.arg_size() + *Field;
    Guessed[Block].insert({Pointer, *Field});
  }

  auto [It, IsNew] =
      TestOfIndex.try_emplace({Block, Bytes.Index, IsQuery}, Tests.size());
  TestID ID = It->second;
  if (IsNew)
    Tests.emplace_back(Bytes.Index, IsQuery ? Block : nullptr,
                       F.getDataLayout());
  extend(Tests[ID].Window.Parts, Term);
  if (!Bytes.Index && !IsQuery)
    extend(AllFixed.Window.Parts, Term);
  return ID;
}

size_t IndexWindows::addQueries() {
  for (Instruction &I : instructions(F))
    if (std::optional<WindowQuery> Query = WindowQuery::match(I))
      Queries.emplace_back(*Query, add(I, Query->bytes()));
  joinQueries();
  IsCrowded = needsManyRegisters();
  return Queries.size();
}

/// The queries of a block decide one branch. Has those without an index go
/// along with one that has, whose window is then empty if they fail.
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
    for (const auto &[Key, Span] : T.Window.Parts)
      extend(Tests[*T.Joined].Window.Parts,
             {Key.first, Key.second, Span.first, Span.second});
  }
}

bool IndexWindows::allocate(const Shape &Window) {
  const auto &[Type, IsNarrow, Parts] = Window;
  uint32_t Size = sizeOfWindow(Type);
  if (Offsets.count(Window))
    return true;
  if (NumBytes + Size > abi::WindowTable::MaxBytes)
    return false;
  Offsets[Window] = std::exchange(NumBytes, NumBytes + Size);
  ++Table.front();
  append_range(Table, bit_cast<std::array<uint32_t, 2>>(abi::WindowInfo{
                          Type, IsNarrow, uint32_t(Parts.size())}));
  for (const auto &[Key, Span] : Parts)
    Table.append(
        {Key.first, Key.second, uint32_t(Span.first), uint32_t(Span.second)});
  return true;
}

bool IndexWindows::needsManyRegisters() const {
  // Two groups of registers, in bytes.
  constexpr size_t MaxHeld = 128;
  std::set<Shape> Windows;
  SmallSet<unsigned, 8> Guesses;
  size_t Bytes = 0;
  for (const Test &T : Tests)
    if (T.Guard && !T.Joined && Windows.insert(T.Window).second)
      Bytes += sizeOfWindow(T.Window.Type);
  for (const auto &Pointers : make_second_range(Guessed))
    for (unsigned Field : make_second_range(Pointers))
      Guesses.insert(Field);
  return Bytes + Guesses.size() * sizeof(uint64_t) > MaxHeld;
}

Value *IndexWindows::load(IRBuilderBase &B, Type *Ty, uint64_t Offset,
                          bool IsRare) {
  IRBuilder<> Entry(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (!IsCrowded)
    return amdgpu::createImplicitArgumentLoad(IsRare ? B : Entry, Ty, Offset);
  // Checks split blocks, and do not come in order.
  LoadInst *&Last = LastLoads[Offset];
  if (!Last || Last->getParent() != B.GetInsertBlock() ||
      !Last->comesBefore(&*B.GetInsertPoint())) {
    Last = cast<LoadInst>(amdgpu::createImplicitArgumentLoad(B, Ty, Offset));
    Last->setVolatile(true);
  }
  return Last;
}

Value *IndexWindows::emptyUnlessGuessed(IRBuilderBase &B, Value *Count,
                                        BasicBlock *Guard) {
  SmallVector<Value *> Differences;
  for (auto &[Pointer, Field] : std::exchange(Guessed[Guard], {}))
    Differences.push_back(
        B.CreateXor(amdgpu::createFlatAddress(B, Pointer),
                    load(B, B.getInt64Ty(),
                         abi::FieldTable::offsetOfGuess(F.arg_size(), Field),
                         /*IsRare=*/false)));
  if (Differences.empty())
    return Count;
  // InstCombine would make conditions of it all, which take more instructions.
  Value *Any = amdgpu::createHidden(B, B.CreateOr(Differences));
  return amdgpu::createHidden(
      B, B.CreateSelect(B.CreateIsNull(Any), Count,
                        Constant::getNullValue(Count->getType())));
}

Value *IndexWindows::createTest(IRBuilderBase &B, const Test &T, bool IsRare) {
  if (T.Joined)
    return allocate(Tests[*T.Joined].Window) ? B.getFalse() : nullptr;
  if (!allocate(T.Window))
    return nullptr;

  IntegerType *Ty = B.getIntNTy(sizeOfWindow(T.Window.Type) / 2 * CHAR_BIT);
  Value *Window = load(
      B, FixedVectorType::get(Ty, 2),
      abi::ArgumentInfo::endOffset(F.arg_size()) + Offsets[T.Window], IsRare);
  auto Load = [&](uint64_t Part) {
    return B.CreateExtractElement(Window, Part);
  };
  Value *Count = emptyUnlessGuessed(B, Load(1), T.Guard);
  if (!T.Index)
    return amdgpu::createIsZeroHere(B, Count);
  // Frozen, or the difference would get an induction variable of its own.
  Value *Position = B.CreateSub(B.CreateFreeze(T.createIndex(B, Ty)), Load(0));
  return B.CreateICmpUGE(Position, Count);
}

Value *IndexWindows::createIsOutside(IRBuilderBase &B, TestID ID, bool IsRare) {
  return createTest(B, Tests[ID], IsRare);
}

/// What a window would say of \p Bytes, from their argument's bounds.
static Value *createLeavesArgument(IRBuilderBase &B,
                                   const IndexedBytes &Bytes) {
  Value *Index = Bytes.Index ? Bytes.Index : B.getInt64(0);
  Value *Offset = B.CreateAdd(B.CreateMul(Index, B.getInt64(Bytes.Stride)),
                              B.getInt64(Bytes.Begin));
  uint32_t Size = Bytes.End - Bytes.Begin;
  BoundsSource Source;
  Source.Values = Bounds::loadOfArgument(B, Bytes.argument()->getArgNo());
  Value *IsOutside = Source.createIsOutside(
      B, B.CreatePtrAdd(Bytes.Base, Offset), B.getInt64(Size));
  if (!Bytes.Index)
    return IsOutside;
  Value *Low =
      B.CreateSExt(B.CreateTrunc(Index, B.getInt32Ty()), B.getInt64Ty());
  return B.CreateOr(
      {IsOutside, B.CreateICmpNE(Low, Index),
       B.CreateICmpUGT(Offset, B.getInt64(abi::NarrowReach - Size))});
}

void IndexWindows::answerQueries() {
  for (auto [Query, ID] : Queries) {
    IRBuilder<> B(Query.Call);
    Value *IsOutside = ID ? createIsOutside(B, *ID, /*IsRare=*/false) : nullptr;
    // The other queries of this test need no answer of their own.
    if (IsOutside && !Tests[*ID].Joined)
      Tests[*ID].Joined = ID;
    if (!IsOutside)
      IsOutside = Query.bytes().argument()
                      ? createLeavesArgument(B, Query.bytes())
                      : B.getTrue();
    Query.Call->replaceAllUsesWith(IsOutside);
    Query.Call->eraseFromParent();
  }
}

Value *IndexWindows::createMayBeOutside(IRBuilderBase &B, TestID ID) {
  const Test &T = Tests[ID];
  return T.Index || T.Window.Parts == AllFixed.Window.Parts
             ? nullptr
             : createTest(B, AllFixed, /*IsRare=*/false);
}

void IndexWindows::finish() {
  if (NumBytes)
    exportTable(*F.getParent(), ConstantDataArray::get(F.getContext(), Table),
                F.getName() + abi::WindowTable::Suffix);
}
