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

#include <stdint.h>

namespace omptarget_asan::abi::races {

enum AccessKind : uint32_t {
  Read = 0,
  Write = 1,
  AtomicRead = 2,
  AtomicWrite = 3,
  // A Write conflicts with any other, as an update does. These two do not.
  /// It may meet another of the same value.
  WriteValue = 4,
  /// Its value is unknown, and gets the benefit of the doubt.
  WriteAny = 5,
};
constexpr uint32_t NumKinds = 6, KindMask = 7;

/// One of the first four.
constexpr AccessKind basicKind(uint32_t Kind) {
  return Kind >= WriteValue ? Write : AccessKind(Kind);
}
constexpr bool writes(uint32_t Kind) { return basicKind(Kind) & Write; }
constexpr bool isAtomic(uint32_t Kind) { return basicKind(Kind) & AtomicRead; }

/// Whether two accesses to the same bytes race, unless they are ordered.
constexpr bool conflict(uint32_t A, uint32_t B, bool ValuesDiffer) {
  if (A >= WriteValue && B >= WriteValue)
    return A == WriteValue && B == WriteValue && ValuesDiffer;
  return (writes(A) || writes(B)) && !(isAtomic(A) && isAtomic(B));
}

/// A state is the kind of the access that is kept, and a set of these.
enum Sharing : uint32_t {
  /// Another thread has made the same kind of access in this epoch.
  SeveralThreads = 8,
  /// So has another team.
  SeveralTeams = 16,
  /// The thread has made two accesses in this epoch that conflict, so one of
  /// them conflicts with nearly anything.
  ThreadOwns = 32,
  /// So has the team, in any epochs.
  TeamOwns = 64,
};
constexpr uint32_t NumStates = 128, StateMask = NumStates - 1;

/// Who makes a new access, seen from the one that is kept. A barrier, a fork
/// and a join each begin an epoch.
enum Relation : uint32_t {
  SameThread,
  OtherThread,
  OtherEpoch,
  OtherTeam,
  NumRelations
};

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

constexpr uint32_t findRace(uint32_t State, uint32_t New, Relation By,
                            bool Conflicts) {
  if (Conflicts && (By == OtherThread || By == OtherTeam))
    return Races | IsDirect | (By == OtherTeam ? ConcernsTeams : 0U);
  uint32_t Evidence = 0;
  if (Conflicts)
    Evidence = SeveralTeams | (By == SameThread ? SeveralThreads : 0U);
  else if (New != AtomicRead && New != WriteAny)
    Evidence = By == OtherTeam ? TeamOwns : By == OtherThread ? ThreadOwns : 0U;
  if (State & Evidence & (SeveralTeams | TeamOwns))
    return Races | ConcernsTeams;
  return State & Evidence ? Races : 0U;
}

/// Of two accesses, the one is kept that conflicts with more.
constexpr uint32_t strengthOf(uint32_t Kind) {
  return Kind == AtomicRead ? 0
         : Kind == Read     ? 1
         : isAtomic(Kind)   ? 2
         : Kind == WriteAny ? 3
                            : 4;
}

constexpr uint32_t findStep(uint32_t State, uint32_t New, Relation By,
                            bool ValuesDiffer) {
  uint32_t Old = State & KindMask;
  bool Conflicts = conflict(Old, New, ValuesDiffer);
  if (uint32_t Race = findRace(State, New, By, Conflicts))
    return Race;

  bool IsStronger = strengthOf(New) > strengthOf(Old);
  if (By == OtherThread || By == OtherTeam || (State & SeveralTeams)) {
    if (Old != New)
      return IsStronger ? KeepsNew | New : State;
    if (State & SeveralTeams)
      return State;
    if (By == OtherTeam)
      return State | SeveralTeams | LeavesWitness | ConcernsTeams;
    return State & SeveralThreads ? State
                                  : State | SeveralThreads | LeavesWitness;
  }
  if (By == OtherEpoch)
    return KeepsNew | New |
           (Conflicts ? TeamOwns | LeavesWitness | ConcernsTeams
                      : State & TeamOwns);

  uint32_t Step =
      IsStronger ? KeepsNew | New | (State & (ThreadOwns | TeamOwns)) : State;
  if (!Conflicts)
    return Step;
  if (basicKind(Step & KindMask) == Write)
    return (Step & ~KindMask) | Write;
  return Step | ThreadOwns | TeamOwns |
         (State & ThreadOwns ? 0U : LeavesWitness);
}

} // namespace detail

struct StepTable {
  constexpr StepTable() {
    for (uint32_t Row = 0; Row < NumKinds * NumRelations * 2; ++Row)
      for (uint32_t State = 0; State < NumStates; ++State)
        Steps[Row][State] =
            detail::findStep(State, Row / 2 / NumRelations,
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
