//===- HostEvents.cpp - What the host does to watched memory --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Coherence.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;
using namespace abi::host_data;
using Page = Replica::Page;

void Coherence::rewatch(Range Host) {
  constexpr uint64_t Granule = HostWatch::Granule;
  if (!Watch.exists())
    return;
  Range Whole = {alignDown(Host.Begin, Granule), alignTo(Host.End, Granule)};
  forEachPiece(Whole, PageSize, [&](Range Piece) {
    // Other threads must never see a bit cleared that is to stay.
    SmallVector<uint8_t, PageSize / Granule> Bits(Piece.size() / Granule);
    for (Replica *R : overlapping(Piece)) {
      Range Own = intersect(Piece, R->Host);
      const Page &P = R->pageAt(Own.Begin);
      uint8_t Wanted = IsTracked | (P.IsDirty ? 0 : WatchWrites) |
                       (P.IsPending ? WatchReads | WatchWrites : 0);
      for (uint64_t At = alignDown(Own.Begin, Granule);
           At < Own.End && !R->IsOrphan; At += Granule)
        Bits[(At - Piece.Begin) / Granule] |= Wanted;
    }
    if (Bad.any(Piece)) {
      Mask Which = Bad.maskOf(Piece);
      for (auto [Index, Each] : enumerate(Bits))
        if (pointerAt(Which, Index * Granule))
          Each = IsTracked | WatchReads | WatchWrites;
    }
    Watch.set(Piece.Begin, Bits);
  });
}

void Coherence::prepareForHost(Range Host) {
  // A loop is about to ask for the next pages too.
  constexpr uint64_t ReadAhead = 15 * PageSize;
  for (Replica *R : overlapping(Host)) {
    Range Own = intersect(Host, R->Host);
    if (R->pageAt(Own.Begin).IsPending || R->pageAt(Own.End - 1).IsPending ||
        Own.size() > PageSize)
      takeDeviceWrites(*R, {Own.Begin, Own.End + ReadAhead});
  }
}

void Coherence::noteHostWrite(Range Host, uint64_t Caller) {
  prepareForHost(Host);
  SmallVector<Replica *, 2> Replicas = overlapping(Host);
  for (Range Piece : Bad.pagesIn(Host)) {
    for (Replica *R : Replicas)
      if (Range Own = intersect(Piece, R->Host); Own.size())
        R->addNotes(Own, Page::Rewritten, Bad.maskOf(Own));
    Bad.clear(Piece);
    rewatch(Piece);
  }
  for (Replica *R : Replicas) {
    forEachPiece(intersect(Host, R->Host), PageSize, [&](Range Piece) {
      if (!R->makeDirty(Piece.Begin, Now.Serial))
        return;
      R->pageAt(Piece.Begin).FirstWriter = Caller;
      R->pageAt(Piece.Begin).FirstWritten = Piece.Begin;
      rewatch(R->pageAround(Piece.Begin));
    });
  }
}

void Coherence::expose(Range Host, bool MayBeKept) {
  prepareForHost(Host);
  // Where the host's copy has been stale, the device's may now be or not.
  for (Range Piece : Bad.pagesIn(Host)) {
    for (Replica *R : overlapping(Piece)) {
      Range Own = intersect(Piece, R->Host);
      R->Storage.setStale(R->deviceAddressOf(Own.Begin), Bad.maskOf(Own),
                          nullptr);
    }
    Bad.clear(Piece);
    rewatch(Piece);
  }
  for (Replica *R : overlapping(Host)) {
    R->IsExposed |= MayBeKept;
    forEachPiece(intersect(Host, R->Host), PageSize, [&](Range Piece) {
      if (R->makeDirty(Piece.Begin, Now.Serial))
        rewatch(R->pageAround(Piece.Begin));
    });
  }
}

void Coherence::excuseHost() {
  for (Range Piece :
       Bad.clearIf([](const Reason &Why) { return Why.isStale(); }))
    rewatch(Piece);
  for (auto &Replicas : make_second_range(ByHost)) {
    for (Replica &R : make_second_range(Replicas)) {
      R.IsExposed = true;
      for (Page &P : MutableArrayRef(R.Pages).take_front(
               R.NumPending ? R.Pages.size() : 0))
        P.IsExcused = P.IsPending;
    }
  }
}

void Coherence::forget(Range Host) {
  SmallVector<Range> Changed = Bad.pagesIn(Host);
  Bad.clear(Host);
  for (Replica *R : overlapping(Host)) {
    R->IsOrphan = true;
    R->Storage.clearStale(R->deviceRangeOf(R->Host));
    Changed.push_back(R->Host);
  }
  for (Range Piece : Changed)
    rewatch(Piece);
}

bool Coherence::confirm(uint64_t Address) {
  ReasonRef Why = Bad.at(Address);
  assert(Why && "the byte is good");
  // A write by unchecked code mostly changes some byte, if not this one. It
  // would hardly leave the fill, so that needs only a look at the byte itself.
  Range Suspect = {Address, Address + 1};
  if (Why->isStale())
    Suspect = Why->Origin->State.Host.contains(Address)
                  ? Why->Origin->State.Host
                  : Range{alignDown(Address, PageSize),
                          alignDown(Address, PageSize) + PageSize};
  bool IsRewritten = false;
  for (Replica *R : overlapping(Suspect)) {
    takeDeviceWrites(*R, Suspect);
    IsRewritten |= Why->isStale() && R->HasUnseenWrite;
  }
  for (Range Piece : Bad.pagesIn(Suspect)) {
    std::vector<uint8_t> Values(Piece.size());
    IsRewritten = IsRewritten || !readHost(Piece.Begin, Values) ||
                  Bad.differs(Piece.Begin, Values);
  }
  if (IsRewritten)
    expose(Suspect, /*MayBeKept=*/false);
  return !IsRewritten;
}
