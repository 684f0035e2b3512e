//===- AllocationMap.cpp - All memory that devices may use ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AllocationMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace omptarget_asan;
using Purpose = Allocation::Purpose;

static bool overlap(Range A, Range B) {
  return A.Begin < B.End && B.Begin < A.End;
}

static Range wholeGranules(Range R) {
  constexpr uint64_t Limit = uint64_t(1) << abi::shadow::AddressBits;
  return {alignDown(R.Begin, abi::shadow::Granule),
          alignTo(std::min(R.End, Limit), abi::shadow::Granule)};
}

static abi::Region regionOf(const Allocation &A) {
  abi::RegionKind Kind = abi::RegionKind::Opaque;
  if (A.IsFreed)
    Kind = abi::RegionKind::Freed;
  else if (A.hasExactBounds())
    Kind = abi::RegionKind::Live;
  else if (A.Use == Purpose::ImageCode)
    Kind = abi::RegionKind::Code;
  else if (A.Use == Purpose::DeviceHeap)
    Kind = abi::RegionKind::Heap;
  return {A.Object, A.IsFreed ? 0 : A.Poison, Kind,
          Kind == abi::RegionKind::Heap ? 0 : uint32_t(xxh3_64bits(A.Name))};
}

static bool isOpaque(const Allocation *A) {
  return A && regionOf(*A).Kind == abi::RegionKind::Opaque;
}

/// Lets the opaque memory that leads up to \p Boundary without a gap run on
/// through any that follows it.
void AllocationMap::joinOpaque(uint64_t Boundary) {
  const abi::Region *Next = Shadow.lookup(Boundary);
  uint64_t End =
      Next && Next->Kind == abi::RegionKind::Opaque ? Next->Object.End : 0;
  for (const Allocation *A = find(Boundary - 1); isOpaque(A);
       A = find(A->Block.Begin - 1)) {
    abi::Region Joined = regionOf(*A);
    Joined.Object.End = End = std::max(End, A->Object.End);
    Shadow.update(A->Block, Joined);
  }
}

SmallVector<Allocation *> AllocationMap::overlapping(Range R) {
  SmallVector<Allocation *> Found;
  if (Allocation *First = find(R.Begin))
    Found.push_back(First);
  for (auto It = Blocks.upper_bound(R.Begin);
       It != Blocks.end() && It->first < R.End; ++It)
    Found.push_back(&It->second);
  return Found;
}

Allocation &AllocationMap::add(const Allocation &A) {
  Shadow.insert(A.Block, regionOf(A));
  addBase(A);
  Allocation &Added = Blocks.emplace(A.Block.Begin, A).first->second;
  if (isOpaque(&Added))
    joinOpaque(A.Block.End);
  return Added;
}

Allocation &AllocationMap::insert(const Allocation &A) {
  Allocation Whole = A;
  Whole.Block = wholeGranules(A.Block);
  auto IsInTheWay = [&](Range R) {
    return overlap(wholeGranules(R), Whole.Block);
  };
  for (auto It = find_if(ForeignRanges, IsInTheWay); It != ForeignRanges.end();
       It = find_if(ForeignRanges, IsInTheWay))
    removeForeign(It->Begin);
  assert(overlapping(Whole.Block).empty() && "allocated twice");
  return add(Whole);
}

/// The pointer through which device code reaches \p A.
static uint64_t baseOf(const Allocation &A) {
  return A.Object.Begin - A.SectionOffset;
}

void AllocationMap::addBase(const Allocation &A) {
  if (A.SectionOffset)
    SectionBases.emplace(baseOf(A), A.Block.Begin);
  if (regionOf(A).Kind == abi::RegionKind::Live && !A.Poison)
    Shadow.addHint(baseOf(A), A.Object);
}

void AllocationMap::forgetBase(const Allocation &A) {
  Shadow.withdrawHint(baseOf(A), A.Object);
  if (!A.SectionOffset)
    return;
  auto [First, Last] = SectionBases.equal_range(baseOf(A));
  auto Own = std::find_if(First, Last, [&](const auto &Entry) {
    return Entry.second == A.Block.Begin;
  });
  if (Own != Last)
    SectionBases.erase(Own);
}

void AllocationMap::edit(Allocation &A,
                         function_ref<void(Allocation &)> Change) {
  forgetBase(A);
  Change(A);
  addBase(A);
  Shadow.update(A.Block, regionOf(A));
  if (isOpaque(&A))
    joinOpaque(A.Block.End);
}

void AllocationMap::erase(const Allocation &A) {
  forgetBase(A);
  Range Block = A.Block;
  bool WasOpaque = isOpaque(&A);
  Shadow.erase(Block);
  Blocks.erase(Block.Begin);
  if (WasOpaque)
    joinOpaque(Block.Begin);
}

/// Makes Foreign memory of what is unknown in \p R.
void AllocationMap::coverGaps(Range R) {
  R = wholeGranules(R);
  auto Cover = [&](uint64_t Begin, uint64_t End) {
    Allocation Piece;
    Piece.Block = Piece.Object = {Begin, End};
    Piece.Use = Purpose::Foreign;
    if (Begin < End)
      add(Piece);
  };
  uint64_t Next = R.Begin;
  for (const Allocation *Known : overlapping(R)) {
    Cover(Next, Known->Block.Begin);
    Next = Known->Block.End;
  }
  Cover(Next, R.End);
}

void AllocationMap::addForeign(Range R) {
  if (R.Begin >= R.End)
    return;
  ForeignRanges.push_back(R);
  // What reaches past an adopted allocation shows that to have been freed.
  for (Allocation *Known : overlapping(wholeGranules(R)))
    if (Known->IsAdopted && !Known->Object.contains(R.Begin, R.size()))
      edit(*Known, [](Allocation &A) {
        A.IsAdopted = false;
        A.Object = A.Block;
      });
  coverGaps(R);
}

void AllocationMap::addAdopted(Range R) {
  addForeign(R);
  if (Allocation *Piece = find(R.Begin);
      Piece && Piece->Use == Purpose::Foreign &&
      Piece->Block.Begin == R.Begin && Piece->Block.End == wholeGranules(R).End)
    edit(*Piece, [&](Allocation &A) {
      A.IsAdopted = true;
      A.Object = R;
    });
}

bool AllocationMap::removeForeign(uint64_t Begin) {
  auto It = find_if(ForeignRanges, [&](Range R) { return R.Begin == Begin; });
  if (It == ForeignRanges.end())
    return false;
  Range Removed = wholeGranules(*It);
  ForeignRanges.erase(It);

  // Other ranges may have relied on its pieces.
  for (Allocation *Piece : overlapping(Removed)) {
    if (Piece->Use != Purpose::Foreign)
      continue;
    Range Block = Piece->Block;
    auto Covers = [&](Range R) {
      return wholeGranules(R).contains(Block.Begin, Block.size());
    };
    if (any_of(ForeignRanges, Covers))
      continue;
    erase(*Piece);
    for (Range Other : ForeignRanges)
      if (overlap(wholeGranules(Other), Block))
        coverGaps(Other);
  }
  return true;
}

Allocation *AllocationMap::find(uint64_t Address) {
  return findContaining(Blocks, &Allocation::Block, Address);
}

Range AllocationMap::gapAround(uint64_t Address) const {
  auto After = Blocks.upper_bound(Address);
  return {After == Blocks.begin() ? 0 : std::prev(After)->second.Block.End,
          After == Blocks.end() ? UINT64_MAX : After->first};
}
