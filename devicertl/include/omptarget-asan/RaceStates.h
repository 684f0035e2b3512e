//===- RaceStates.h - What a cell's history can be --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Of all accesses to a few bytes, one is kept in full. A state stands for the
// others, well enough to tell whether a new access races with any of them, in
// whatever order they came.
//
// The rules are a state machine. It is tabulated when the hooks are compiled,
// since a wave would pay for every branch that one of its lanes takes.
//
//===----------------------------------------------------------------------===//

#ifndef OMPTARGET_ASAN_ABI_RACESTATES_H
#define OMPTARGET_ASAN_ABI_RACESTATES_H

#include "omptarget-asan/RaceKinds.h"

namespace omptarget_asan::abi::races {

/// A state numbers a detail::Summary. That of a lone access is its kind.
constexpr uint32_t NumStates = 128, StateMask = NumStates - 1;

/// Who makes a new access, seen from the one that is kept. A barrier, a fork
/// and a join each begin an epoch.
enum Relation : uint32_t { SameThread, OtherThread, OtherEpoch, OtherTeam };
constexpr uint32_t NumRelations = OtherTeam + 1;

/// A step is the next state, and a set of these.
enum Action : uint32_t {
  KeepsNew = 1 << 7,
  /// The access that is not kept is a witness. It is for races with other teams
  /// if the second is set too.
  LeavesWitness = 1 << 8,
  ConcernsTeams = 1 << 9,
  /// The new access races, with another team's if ConcernsTeams is set.
  Races = 1 << 10,
  /// It races with the very access that is kept.
  IsDirect = 1 << 11,
};

namespace detail {

/// The accesses that conflict with some earlier ones. It has a bit for each
/// kind, and one for a WriteValue of another value than the kept access's.
using Conflicts = uint32_t;
constexpr Conflicts SameValue = 1 << WriteValue, OtherValue = 1 << NumKinds;

constexpr Conflicts conflictsOf(uint32_t Kind) {
  Conflicts Set = conflict(Kind, WriteValue, true) ? OtherValue : 0;
  for (uint32_t Other = 0; Other < NumKinds; ++Other)
    Set |= conflict(Kind, Other, false) << Other;
  return Set;
}
constexpr bool covers(Conflicts A, Conflicts B) { return !(B & ~A); }

/// Of two accesses that do not conflict, one covers the other. That one is
/// kept, so Team covers Thread and OtherTeams, and Thread covers OtherThreads.
struct Summary {
  static constexpr Summary of(uint32_t Kind) {
    return {Kind, conflictsOf(Kind), conflictsOf(Kind), 0, 0};
  }

  constexpr uint64_t key() const {
    return uint64_t(Kept) << 32 | Thread << 24 | Team << 16 |
           OtherThreads << 8 | OtherTeams;
  }

  uint32_t Kept;
  /// Of the kept access's thread in its epoch, and of its team in all epochs.
  Conflicts Thread, Team;
  /// Of that team's other threads in that epoch, and of the other teams.
  Conflicts OtherThreads, OtherTeams;
};

/// \p New is one bit. Returns a set of Action.
constexpr uint32_t findRace(const Summary &S, Conflicts New, Relation By) {
  uint32_t Race = conflictsOf(S.Kept) & New ? Races | IsDirect : Races;
  if (By == OtherTeam)
    return S.Team & New ? Race | ConcernsTeams : 0;
  if (By == OtherThread && (S.Thread & New))
    return Race;
  if (S.OtherTeams & New)
    return Races | ConcernsTeams;
  return By == SameThread && (S.OtherThreads & New) ? Races : 0U;
}

/// Adds an access that does not race. Returns a set of Action.
constexpr uint32_t add(Summary &S, uint32_t Kind, Relation By,
                       bool IsOtherValue) {
  Conflicts Kept = conflictsOf(S.Kept), New = conflictsOf(Kind);
  // Whichever of two values is kept, a write of it conflicts with the other.
  Conflicts Added = IsOtherValue ? New | SameValue : New;
  // All that conflicts with it will race anyway.
  if (covers(S.OtherTeams, Added))
    return 0;

  bool IsStronger = !covers(Kept, New) && covers(New, Kept);
  uint32_t Actions = IsStronger ? KeepsNew : 0U;
  switch (By) {
  case SameThread:
    if (!IsStronger && !covers(S.Thread, Added))
      Actions = LeavesWitness | (writes(S.Kept) ? 0U : KeepsNew);
    break;
  case OtherThread:
    if (!covers(S.OtherThreads | S.OtherTeams, New & Kept)) {
      S.OtherThreads = New & Kept;
      Actions |= LeavesWitness;
    }
    break;
  case OtherEpoch:
    Actions = KeepsNew;
    // An older witness may stand for more.
    if (!covers(New, S.Team | Added) && covers(S.Thread | Added, S.Team))
      Actions |= LeavesWitness | ConcernsTeams;
    S.Thread = S.OtherThreads = 0;
    S.Team |= Added;
    // The value to compare with goes with its access.
    if (!(S.Team & SameValue))
      S.Team &= ~OtherValue;
    Added = New;
    break;
  case OtherTeam:
    S.OtherTeams = New & Kept;
    S.OtherThreads = covers(S.OtherTeams, S.OtherThreads) ? 0 : S.OtherThreads;
    Actions |= LeavesWitness | ConcernsTeams;
    if (!IsStronger)
      return Actions;
    S = {Kind, New, New, 0, S.Team};
  }
  S.Thread |= Added;
  S.Team |= Added;
  S.Kept = Actions & KeepsNew ? Kind : S.Kept;
  return Actions;
}

/// Numbers the summaries as they turn up.
class States {
public:
  constexpr States() {
    for (uint32_t Kind = 0; Kind < NumKinds; ++Kind)
      number(Summary::of(Kind));
  }

  constexpr uint32_t size() const { return Size; }

  constexpr uint32_t findStep(uint32_t State, uint32_t Kind, Relation By,
                              bool ValuesDiffer) {
    Summary S = Summaries[State];
    bool IsOtherValue =
        ValuesDiffer && Kind == WriteValue && S.Kept == WriteValue;
    if (uint32_t Race = findRace(S, IsOtherValue ? OtherValue : 1 << Kind, By))
      return Race;
    uint32_t Actions = add(S, Kind, By, IsOtherValue);
    return Actions | number(S);
  }

private:
  constexpr uint32_t number(const Summary &S) {
    uint32_t State = 0;
    for (uint64_t Key = S.key(); State < Size && Keys[State] != Key;)
      ++State;
    // One too many does not compile.
    Summaries[State] = S;
    Keys[State] = S.key();
    Size += State == Size;
    return State;
  }

  Summary Summaries[NumStates] = {};
  uint64_t Keys[NumStates] = {};
  uint32_t Size = 0;
};

} // namespace detail

struct StepTable {
  constexpr StepTable() {
    detail::States States;
    for (uint32_t State = 0; State < States.size(); ++State)
      for (uint32_t Row = 0; Row < NumKinds * NumRelations * 2; ++Row)
        Steps[Row][State] =
            States.findStep(State, Row / 2 / NumRelations,
                            Relation(Row / 2 % NumRelations), Row % 2);
  }

  uint32_t find(uint32_t State, uint32_t New, uint32_t By,
                bool ValuesDiffer) const {
    return Steps[(New * NumRelations + By) * 2 + ValuesDiffer][State];
  }

  uint16_t Steps[NumKinds * NumRelations * 2][NumStates] = {};
};

} // namespace omptarget_asan::abi::races

#endif // OMPTARGET_ASAN_ABI_RACESTATES_H
