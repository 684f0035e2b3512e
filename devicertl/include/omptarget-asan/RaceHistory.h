//===- RaceHistory.h - The history of a few bytes ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A cell of shadow sums up a launch's accesses to 1, 2, 4 or 8 bytes:
//
//   | team | epoch | thread | site | value | stamp | bytes | state |
//   64 ... as CellLayout says ... 24      15      11       7       0
//
// A thread replaces a cell by compare-and-swap, and only if it has something to
// add. So of many threads that read one word, all but a few only load its cell.
// The atomics are relaxed: a cell stands alone, and the program's own barrier
// keeps the updates of one epoch ahead of the next's.
//
// An access that a cell has no room for may be kept as a Witness. That table
// loses entries, so it serves the text of a report, and never the verdict.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_RACEHISTORY_H
#define OMPTARGET_ASAN_ABI_RACEHISTORY_H

#include "omptarget-asan/Memory.h"
#include "omptarget-asan/RaceStates.h"

namespace omptarget_asan::abi::races {

/// A site is twice its index in the image's table. This is added if its thread
/// may go on to a release.
constexpr uint32_t MayBeReleased = 1;

/// Who may have ordered an access after others, by an acquire.
enum Acquirer : uint32_t {
  /// In this epoch.
  ThreadHasAcquired = 1,
  TeamHasAcquired = 2
};

namespace cell {
constexpr unsigned BytesShift = 7, StampShift = 11, ValueShift = 15,
                   SiteShift = 24;
constexpr uint32_t BytesMask = 15 << BytesShift;
constexpr uint32_t ValueMask = 511 << ValueShift;
static_assert(1 << BytesShift == NumStates);

/// Tells launches apart, so that the shadow is seldom cleared. It is never 0.
constexpr uint32_t MaxStamp = 15;
constexpr uint32_t StampMask = MaxStamp << StampShift;

/// Numbers that are less than 200 apart differ.
constexpr uint32_t hashValue(uint64_t Value) {
  constexpr uint32_t GoldenRatio = 0x9e3779b1;
  uint32_t High = uint32_t(Value >> 32);
  return (uint32_t(Value) + (High ^ High >> 15) * GoldenRatio) * GoldenRatio >>
         23 << ValueShift;
}
} // namespace cell

/// Each launch shares a cell's upper bits out anew.
struct CellLayout {
  static constexpr unsigned MinEpochBits = 6, MaxEpochBits = 30;

  /// Teams that get too few bits pass for each other, which hides races.
  static CellLayout get(unsigned SiteBits, unsigned ThreadBits,
                        unsigned TeamBits) {
    uint32_t Thread = cell::SiteShift + SiteBits, Epoch = Thread + ThreadBits;
    int Left = 64 - int(Epoch + (TeamBits ? TeamBits : 1));
    uint32_t Bits = Left < int(MinEpochBits)   ? MinEpochBits
                    : Left > int(MaxEpochBits) ? MaxEpochBits
                                               : Left;
    return {Thread, Epoch, Epoch + Bits, (1U << Bits) - 1};
  }

  uint64_t place(uint32_t Site, uint32_t Thread, uint32_t Team,
                 uint32_t Epoch) const {
    return uint64_t(Site) << cell::SiteShift | uint64_t(Thread) << ThreadShift |
           uint64_t(Epoch < LastEpoch ? Epoch : LastEpoch) << EpochShift |
           uint64_t(Team) << TeamShift;
  }
  uint32_t siteOf(uint64_t Cell) const {
    return (Cell & ((1ULL << ThreadShift) - 1)) >> cell::SiteShift;
  }
  uint32_t threadOf(uint64_t Cell) const {
    return (Cell & ((1ULL << EpochShift) - 1)) >> ThreadShift;
  }
  uint32_t teamOf(uint64_t Cell) const { return Cell >> TeamShift; }
  uint64_t numTeams() const { return 1ULL << (64 - TeamShift); }

  Relation relate(uint64_t Old, uint64_t New) const {
    uint64_t Difference = Old ^ New;
    bool IsLast = (uint32_t(New >> EpochShift) & LastEpoch) == LastEpoch;
    uint32_t By = Difference >= 1ULL << ThreadShift ? OtherThread : SameThread;
    By = Difference >= 1ULL << EpochShift || IsLast ? OtherEpoch : By;
    return Relation(Difference >= 1ULL << TeamShift ? OtherTeam : By);
  }

  uint32_t ThreadShift, EpochShift, TeamShift;
  /// It stands for all later ones too, so no two accesses in it are known to be
  /// unordered.
  uint32_t LastEpoch;
};

struct Witness {
  static constexpr unsigned IndexBits = 14;

  Atomic<uint64_t> Cell;
  /// Cell xor its address, which shows up an entry that is torn or another's.
  Atomic<uint64_t> Seal;
};

struct Race {
  /// That of StepTable, or 0 if there is no race.
  uint32_t Step;
  /// The cell that the access has met.
  uint64_t Old;
};

class History {
public:
  /// \p Witnesses is the address of their table.
  History(uint64_t CellAddress, const CellLayout &Layout, uint64_t Witnesses)
      : CellAddress(CellAddress), Layout(Layout), Witnesses(Witnesses) {}

  /// Adds \p New, whose state is only its kind. \p Acquirers is a set of
  /// Acquirer. If \p IsPerTeam, another team's cell is of other memory.
  Race add(uint64_t New, uint32_t Acquirers, bool IsPerTeam,
           const StepTable &Table) const {
    auto &Cell = *objectAt<Atomic<uint64_t>>(CellAddress);
    uint64_t Old = Cell.load();
    uint32_t Step, IsPending;
    do {
      uint32_t Difference = Old ^ New;
      Relation By = Layout.relate(Old, New);
      // Hashes of different bytes cannot be compared.
      bool IsSameBytes = !(Difference & cell::BytesMask);
      Step = Table.find(Old & StateMask, New & KindMask, By,
                        IsSameBytes & bool(Difference & cell::ValueMask));
      bool IsFresh = bool(Difference & cell::StampMask) |
                     !(uint32_t(Old & New) & cell::BytesMask) |
                     (IsPerTeam & (By == OtherTeam));
      if (IsFresh |
          (Step & Races ? mayBeOrdered(Step, Old, Acquirers) : !IsSameBytes))
        Step = KeepsNew | (New & KindMask);

      uint64_t Next = ((Step & KeepsNew ? New : Old) & ~uint64_t(StateMask)) |
                      (Step & StateMask);
      if (afresh(Step) & LeavesWitness)
        remember(Step & ConcernsTeams, Step & KeepsNew ? Old : New);
      IsPending = !(Step & Races) & (Next != Old);
      if (afresh(IsPending))
        IsPending = !Cell.replace(Old, Next);
    } while (afresh(IsPending));
    return {Step & Races ? Step : 0, Old};
  }

  /// The access with which \p New has \p R, or 0 if that is no longer known.
  uint64_t findOther(Race R, uint64_t New, const StepTable &Table) const {
    if (R.Step & IsDirect)
      return R.Old;
    Relation Wanted = R.Step & ConcernsTeams ? OtherTeam : OtherThread;
    uint64_t Found = 0;
    for (uint32_t Level = 0; Level <= ConcernsTeams; Level += ConcernsTeams) {
      uint64_t Old = witnessOf(Level).Cell.load();
      if ((witnessOf(Level).Seal.load() ^ Old) == CellAddress &&
          !((Old ^ New) & cell::StampMask) &&
          Layout.relate(Old, New) == Wanted &&
          (Table.find(Old & StateMask, New & KindMask, Wanted,
                      (Old ^ New) & cell::ValueMask) &
           IsDirect))
        Found = Old;
    }
    return Found;
  }

private:
  /// Whoever has acquired gets the benefit of the doubt.
  static bool mayBeOrdered(uint32_t Step, uint64_t Old, uint32_t Acquirers) {
    if (Step & ConcernsTeams)
      return Acquirers & TeamHasAcquired;
    return bool(Acquirers & ThreadHasAcquired) &
           (!(Step & IsDirect) | bool(Old >> cell::SiteShift & MayBeReleased));
  }

  /// \p Level is ConcernsTeams or 0.
  Witness &witnessOf(uint32_t Level) const {
    uint32_t Key = afresh(uint32_t(CellAddress)) + Level / ConcernsTeams;
    return objectAt<Witness>(
        Witnesses)[Key * 0x9e3779b1U >> (32 - Witness::IndexBits)];
  }

  void remember(uint32_t Level, uint64_t Access) const {
    Witness &Entry = witnessOf(Level);
    Entry.Cell.store(Access);
    Entry.Seal.store(Access ^ CellAddress);
  }

  uint64_t CellAddress;
  const CellLayout &Layout;
  uint64_t Witnesses;
};

} // namespace omptarget_asan::abi::races

#endif // OMPTARGET_ASAN_ABI_RACEHISTORY_H
