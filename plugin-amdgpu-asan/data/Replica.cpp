//===- Replica.cpp - The two copies of a mapping, as last seen ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Replica.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

Replica::Replica(Buffer &Storage, std::shared_ptr<MappingRecord> Of)
    : Storage(Storage), Record(std::move(Of)), Host(Record->State.Host),
      HostSeen(Host.size()), DeviceSeen(Host.size(), abi::data::FillByte),
      Pages(divideCeil(Host.End, PageSize) - Host.Begin / PageSize),
      LastCompared(Record->State.Item), NextToAudit(Host.Begin) {}

void Replica::addNotes(Range R, Page::Note N, ArrayRef<uint8_t> Which) {
  forEachPiece(R, PageSize, [&](Range Piece) {
    ArrayRef<uint8_t> Chosen = Which.slice(Piece.Begin - R.Begin, Piece.size());
    if (!is_contained(Chosen, 1))
      return;
    Range Whole = pageAround(Piece.Begin);
    std::vector<uint8_t> &Notes = pageAt(Piece.Begin).Notes;
    Notes.resize(Whole.size());
    uint8_t *First = &Notes[Piece.Begin - Whole.Begin];
    for (uint64_t I = 0; I < Chosen.size(); ++I)
      First[I] |= Chosen[I] * N;
  });
}

void Replica::setNotes(Range R, Page::Note N, ArrayRef<uint8_t> Which) {
  forEachPiece(R, PageSize, [&](Range Piece) {
    std::vector<uint8_t> &Notes = pageAt(Piece.Begin).Notes;
    if (Notes.empty())
      return;
    for (uint8_t &Each : MutableArrayRef(Notes).slice(
             Piece.Begin - pageAround(Piece.Begin).Begin, Piece.size()))
      Each &= ~N;
    if (size_t(count(Notes, 0)) == Notes.size())
      Notes = std::vector<uint8_t>();
  });
  if (!Which.empty())
    addNotes(R, N, Which);
}

bool Replica::makeDirty(uint64_t Address, uint64_t Serial) {
  Page &P = pageAt(Address);
  if (std::exchange(P.IsDirty, true))
    return false;
  P.DirtySince = Serial;
  P.FirstWriter = 0;
  // Copies clean pages too, and a program may never launch.
  if (DirtyPages.size() > 2 * Pages.size()) {
    sort(DirtyPages);
    DirtyPages.erase(llvm::unique(DirtyPages), DirtyPages.end());
  }
  DirtyPages.push_back(pageAround(Address).Begin);
  return true;
}

bool Replica::addWriter(const Writer &W) {
  constexpr size_t MaxWriters = 16;
  erase_if(Writers, [&](const Writer &Old) {
    const SourceLocation &A = Old.Region.Item.Directive,
                         &B = W.Region.Item.Directive;
    return A.Line == B.Line && A.File == B.File;
  });
  if (Writers.size() == MaxWriters) {
    auto *Unlikely =
        find_if(Writers, [](const Writer &Old) { return !Old.IsLikely; });
    Writers.erase(Unlikely == Writers.end() ? Writers.begin() : Unlikely);
  }
  Writers.push_back(W);
  LastWritten = W.Region.Item.Serial;
  HasUnseenWrite = false;

  if (std::exchange(NumPending, Pages.size()) == Pages.size())
    return false;
  for (Page &P : Pages)
    if (!std::exchange(P.IsPending, true))
      P.PendingSince = LastWritten;
  return true;
}

SmallVector<Directive, 0> Replica::writersSince(uint64_t Serial) const {
  SmallVector<Directive, 0> Likely, Others;
  for (const Writer &W : Writers)
    if (W.Region.Item.Serial >= Serial)
      (W.IsLikely ? Likely : Others).push_back(W.Region);
  return Likely.empty() ? Others : Likely;
}
