"""Says which accesses of a kernel race, by comparing all pairs of them."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from typing import Iterable, Optional

# The statements of two accesses that race, the lower first.
Race = tuple[int, int]


@dataclass(frozen=True)
class Event:
    statement: int
    team: int
    thread: int
    # How many barriers, forks and joins of its team come before it.
    epoch: int
    # The variable, the team that has it if each has its own, and the element.
    place: tuple[str, Optional[int], int]
    writes: bool
    # What a plain write stores, if that is known.
    value: Optional[int] = None
    # "atomic", "critical", or nothing.
    guard: str = ""


def are_ordered(a: Event, b: Event) -> bool:
    return a.team == b.team and (a.epoch != b.epoch or a.thread == b.thread)


def conflict(a: Event, b: Event) -> bool:
    if a.guard and a.guard == b.guard:
        return False
    return (a.writes or b.writes) and (a.value is None or a.value != b.value)


def find_races(events: Iterable[Event]) -> set[Race]:
    """Those of any schedule. No generated kernel makes use of the order of its
    critical sections, so they order nothing but each other."""
    by_place = defaultdict(list)
    for event in events:
        by_place[event.place].append(event)
    return {
        (min(a.statement, b.statement), max(a.statement, b.statement))
        for here in by_place.values()
        for a, b in combinations(here, 2)
        if not are_ordered(a, b) and conflict(a, b)
    }
