//===- BadBytes.cpp - The bytes that must not be read, and why ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BadBytes.h"

using namespace llvm;
using namespace omptarget_asan;
using namespace omptarget_asan::data;

uint8_t BadBytes::Page::tagFor(const ReasonRef &Why) {
  if (auto *Known = find(Reasons, Why); Known != Reasons.end())
    return Known - Reasons.begin() + 1;
  constexpr size_t FewReasons = 4;
  if (Reasons.size() >= FewReasons) {
    std::array<bool, UINT8_MAX + 1> IsUsed = {};
    for (uint8_t Tag : Tags)
      IsUsed[Tag] = true;
    for (size_t Tag = 1; Tag <= Reasons.size(); ++Tag) {
      if (!IsUsed[Tag]) {
        Reasons[Tag - 1] = Why;
        return Tag;
      }
    }
  }
  if (Reasons.size() < UINT8_MAX) {
    Reasons.push_back(Why);
    return Reasons.size();
  }
  // The verdict stays right, if the story does not.
  auto *Alike = find_if(Reasons, [&](const ReasonRef &Other) {
    return Other->isStale() == Why->isStale();
  });
  return Alike == Reasons.end() ? 0 : Alike - Reasons.begin() + 1;
}

void BadBytes::assign(uint64_t Begin, ArrayRef<uint8_t> Which,
                      const ReasonRef &Why, ArrayRef<uint8_t> Values) {
  forEachPiece({Begin, Begin + Which.size()}, PageSize, [&](Range Piece) {
    uint64_t Base = alignDown(Piece.Begin, PageSize), Size = Piece.size();
    ArrayRef<uint8_t> Chosen = Which.slice(Piece.Begin - Begin, Size);
    if ((!Why && !Pages.count(Base)) || !is_contained(Chosen, 1))
      return;
    Page &P = Pages[Base];
    uint8_t Tag = Why ? P.tagFor(Why) : 0;
    uint8_t *Tags = &P.Tags[Piece.Begin - Base];
    P.NumBad += std::count(Tags, Tags + Size, 0);
    for (uint64_t I = 0; I < Size; ++I)
      Tags[I] = Chosen[I] ? Tag : Tags[I];
    P.NumBad -= std::count(Tags, Tags + Size, 0);

    uint8_t *Kept = &P.Values[Piece.Begin - Base];
    for (uint64_t I = 0; I < Size && !Values.empty(); ++I)
      Kept[I] = Chosen[I] ? Values[Piece.Begin - Begin + I] : Kept[I];
    if (!P.NumBad)
      Pages.erase(Base);
  });
}

void BadBytes::clear(Range R) {
  static const Mask *const All = new Mask(PageSize, 1);
  for (Range Piece : pagesIn(R))
    assign(Piece.Begin, ArrayRef(*All).take_front(Piece.size()), nullptr);
}

std::vector<Range>
BadBytes::clearIf(function_ref<bool(const Reason &)> Predicate) {
  std::vector<Range> Changed;
  for (Range Piece : pagesIn(abi::AllMemory)) {
    if (none_of(make_pointee_range(Pages.at(Piece.Begin).Reasons), Predicate))
      continue;
    for (const auto &[Why, Which] : reasonsIn(Piece))
      if (Predicate(*Why))
        assign(Piece.Begin, Which, nullptr);
    Changed.push_back(Piece);
  }
  return Changed;
}

bool BadBytes::any(Range R) const {
  bool IsFound = false;
  forEachPage(R, [&](const Page &P, Range Piece) {
    IsFound =
        IsFound || Piece.size() == PageSize ||
        any_of(ArrayRef(P.Tags).slice(Piece.Begin % PageSize, Piece.size()),
               [](uint8_t Tag) { return Tag; });
  });
  return IsFound;
}

ReasonRef BadBytes::at(uint64_t Address) const {
  auto It = Pages.find(alignDown(Address, PageSize));
  uint8_t Tag = It == Pages.end() ? 0 : It->second.Tags[Address % PageSize];
  return Tag ? It->second.Reasons[Tag - 1] : nullptr;
}

bool BadBytes::differs(uint64_t Begin, ArrayRef<uint8_t> Values) const {
  bool Differs = false;
  forEachPage({Begin, Begin + Values.size()}, [&](const Page &P, Range Piece) {
    for (uint64_t At = Piece.Begin; At < Piece.End; ++At)
      Differs |= P.Tags[At % PageSize] &&
                 P.Values[At % PageSize] != Values[At - Begin];
  });
  return Differs;
}

SmallVector<Range> BadBytes::pagesIn(Range R) const {
  SmallVector<Range> Pieces;
  forEachPage(R, [&](const Page &, Range Piece) { Pieces.push_back(Piece); });
  return Pieces;
}

SmallVector<std::pair<ReasonRef, Mask>, 1> BadBytes::reasonsIn(Range R) const {
  SmallVector<std::pair<ReasonRef, Mask>, 1> Found;
  forEachPage(R, [&](const Page &P, Range Piece) {
    ArrayRef<uint8_t> Tags =
        ArrayRef(P.Tags).slice(Piece.Begin % PageSize, Piece.size());
    for (size_t Tag = 1; Tag <= P.Reasons.size(); ++Tag) {
      if (!is_contained(Tags, Tag))
        continue;
      const ReasonRef &Why = P.Reasons[Tag - 1];
      auto *Entry =
          find_if(Found, [&](const auto &Each) { return Each.first == Why; });
      Mask &Which = Entry == Found.end()
                        ? Found.emplace_back(Why, Mask(R.size())).second
                        : Entry->second;
      transform(Tags, &Which[Piece.Begin - R.Begin],
                [&](uint8_t Each) { return Each == Tag; });
    }
  });
  return Found;
}

Mask BadBytes::maskOf(Range R) const {
  Mask Which(R.size());
  forEachPage(R, [&](const Page &P, Range Piece) {
    transform(ArrayRef(P.Tags).slice(Piece.Begin % PageSize, Piece.size()),
              &Which[Piece.Begin - R.Begin],
              [](uint8_t Tag) { return Tag != 0; });
  });
  return Which;
}
