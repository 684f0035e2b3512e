//===- RaceHooks.cpp - The hooks of the race checks -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../AccessCheck.h"
#include "../Report.h"
#include "omptarget-asan/Races.h"

using namespace omptarget_asan;
using namespace abi::races;

static constexpr StepTable Steps;

static const Launch *findLaunch() {
  uint32_t Block = gpu::extensions().Blocks[uint32_t(abi::Family::Races)];
  return Block ? &gpu::implicitArgument<Launch>(Block) : nullptr;
}

/// The last buffer that begins at or below \p Address, or else any.
static Buffer findBuffer(const Launch &L, uint64_t Address) {
  if (!L.NumBuffers)
    return {};
  const auto *First = abi::objectAt<const Buffer>(L.Buffers);
  for (uint32_t Count = L.NumBuffers; Count > 1; Count -= Count / 2)
    if (First[Count / 2].Begin <= Address)
      First += Count / 2;
  return *First;
}

static void raise(abi::Atomic<uint64_t> &Bound, uint64_t Least) {
  if (Bound.load() < Least)
    Bound.fetchMax(Least);
}

/// \p Bytes counts from the beginning of \p B.
static void leaveFootprint(const Launch &L, const Buffer &B, abi::Range Bytes,
                           AccessKind Kind, uint32_t Site) {
  SiteExtent &Extent = abi::objectAt<SiteExtent>(L.Extents)[Site / 2];
  raise(Extent.NotBegin, ~(B.Begin + Bytes.Begin));
  raise(Extent.End, B.Begin + Bytes.End);
  for (uint64_t Unit = Bytes.Begin >> B.UnitShift;
       Unit << B.UnitShift < Bytes.End; ++Unit) {
    uint64_t Bit = Unit * Buffer::FootprintBits + Kind;
    auto &Word = abi::objectAt<abi::Atomic<uint32_t>>(B.Footprint)[Bit / 32];
    if (!(Word.load() >> Bit % 32 & 1))
      Word.fetchOr(1U << Bit % 32);
  }
}

/// The bytes and the value for the cell that has \p Count bytes of an access,
/// from its byte \p First on. \p Value begins with those.
static uint32_t describePiece(uint32_t First, uint32_t Count, uint64_t Value) {
  // A cell of 8 bytes is only ever accessed whole.
  return (((1 << Count) - 1) << First << cell::BytesShift & cell::BytesMask) |
         cell::hashValue(Value & ~0ULL >> (64 - 8 * Count));
}

static void reportRace(const Launch &L, uint64_t Cell, bool IsOtherTeam,
                       uint64_t Address, uint64_t Size, uint32_t Kind,
                       uint32_t Site, const CallStack &Stack) {
  abi::AccessInfo Access = abi::AccessInfo::get(
      writes(Kind) ? abi::AccessInfo::Write : abi::AccessInfo::Read);
  abi::Finding F = AccessCheck(Address, Size, Access, Stack).finding();
  addHistory(F, F);
  F.Kind = abi::Fault::DataRace;
  F.Access.Bits |= Site << OtherAccess::OwnSiteShift;
  OtherAccess Other = {Cell != 0,
                       L.Layout.siteOf(Cell),
                       L.Layout.threadOf(Cell),
                       IsOtherTeam,
                       L.NumTeams <= L.Layout.numTeams(),
                       L.Layout.teamOf(Cell)};
  F.FreedAt = __builtin_bit_cast(uint64_t, Other);
  report(F, Stack);
}

extern "C" {

[[gnu::noinline, gnu::flatten]] void
__omptarget_asan_race_access(uint64_t Address, uint64_t Size, uint32_t Flags,
                             uint32_t Site, uint64_t Value, uint32_t Clock,
                             uint32_t Frame, uint64_t Caller) {
  const Launch *L = findLaunch();
  if (!L)
    return;
  uint32_t Team = gpu::team();
  uint64_t Offset;
  bool IsPerTeam = false;
  Buffer B;
  const abi::Launch &Common = gpu::launch();
  uint64_t InTeamMemory =
      Address - (Common.TeamMemory + uint64_t(Team) * Common.TeamMemorySize);
  if (uint32_t Argument = Flags >> ArgumentShift) {
    B = L->argument(Argument);
    Offset = Address - B.Begin;
  } else if (gpu::isLDS(Address) | (InTeamMemory < Common.TeamMemorySize)) {
    B = L->LDS;
    Offset = gpu::isLDS(Address) ? uint32_t(Address) : InTeamMemory;
    B.Cells += (Team & ((1 << L->LDSCopiesShift) - 1)) *
               uint32_t(B.Size >> B.CellShift) * sizeof(uint64_t);
    Team >>= L->LDSCopiesShift;
    IsPerTeam = true;
  } else {
    B = findBuffer(*L, Address);
    Offset = Address - B.Begin;
  }
  // An access that leaves its buffer is the business of the bounds checks.
  if ((Offset >= B.Size) | (Size - 1 >= B.Size - Offset))
    return;

  uint32_t Kind = Flags & KindMask;
  uint64_t End = Offset + Size;
  if (B.Footprint)
    leaveFootprint(*L, B, {Offset, End}, basicKind(Kind), Site);
  if (!B.Cells | bool(Flags & IsLast))
    return;

  uint64_t Who =
      L->Layout.place(Site, gpu::thread(), Team, Clock >> EpochShift) |
      L->Stamp | Kind;
  uint32_t CellSize = 1 << B.CellShift;
  uint64_t Cell = B.Cells + (Offset >> B.CellShift) * sizeof(uint64_t), New;
  uint32_t First = Offset & (CellSize - 1);
  Race Found;
  for (uint64_t Rest = Size;; Cell += sizeof(uint64_t), First = 0) {
    uint32_t Count = Rest < CellSize - First ? Rest : CellSize - First;
    New = Who | describePiece(First, Count, Value);
    Found = History(Cell, L->Layout, L->Witnesses)
                .add(New, Clock, IsPerTeam, Steps);
    Rest -= Count;
    if (!Rest | (Found.Step != 0))
      break;
    Value = __builtin_rotateright64(Value, 8 * Count);
  }
  if (abi::afresh(Found.Step))
    reportRace(
        *L, History(Cell, L->Layout, L->Witnesses).findOther(Found, New, Steps),
        Found.Step & ConcernsTeams, Address, Size, Kind, Site,
        {hookReturnAddress(), Frame, Caller});
}

[[gnu::noinline, gnu::flatten]] void
__omptarget_asan_race_allocated(uint64_t Address, uint64_t Size, uint32_t,
                                uint64_t) {
  const Launch *L = findLaunch();
  if (!L)
    return;
  Buffer B = findBuffer(*L, Address);
  if (!B.Cells)
    return;
  for (uint64_t Offset = Address - B.Begin, End = Offset + Size;
       Offset < End && Offset < B.Size; Offset += 1 << B.CellShift)
    abi::objectAt<abi::Atomic<uint64_t>>(B.Cells)[Offset >> B.CellShift].store(
        0);
}

} // extern "C"
