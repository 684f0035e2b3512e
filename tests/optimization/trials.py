"""Chooses a kernel's run-time inputs, so that it just fits or just fails to.

The oracle first runs random parameters with unbounded objects, and tells which
bytes they touch. Each mapping then gets exactly those bytes, or more, or a few
too few. A second run of the oracle says what must be reported.
"""

import json
import math
import random
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import cycle, islice
from pathlib import Path

from model import MAPPED, Kernel, Object, Route

CANDIDATES = 150
REDZONE = 16384
OVERFLOWS = {
    Route.GLOBAL: "global-buffer-overflow",
    Route.TEAM: "shared-buffer-overflow",
    Route.STACK: "stack-buffer-overflow",
}


class Storage(IntEnum):
    """As in Harness.h."""

    MAPPED = 0
    STALE = 1
    GLOBAL = 2
    LOCAL = 3
    UNBOUNDED = 4


Bounds = tuple[Storage, int, int]


@dataclass
class Finding:
    """What the oracle saw of one object; see Oracle.h."""

    low: int
    high: int
    reach: int
    went_far: bool
    used_after_free: bool
    is_touched: bool
    lines: list[int]

    @property
    def is_bad(self) -> bool:
        return bool(self.reach or self.went_far or self.used_after_free)

    @property
    def is_wild(self) -> bool:
        """Whether it may be too far off for a report to name the object."""
        return self.went_far or self.reach > 1 << 20

    def kinds(self, of: Object) -> set[str]:
        kinds = set()
        if self.reach or self.went_far:
            kinds.add(OVERFLOWS.get(of.route, "heap-buffer-overflow"))
        if self.is_wild:
            kinds.add("unmapped-access")
        if self.used_after_free:
            kinds.add("heap-use-after-free")
        return kinds


@dataclass
class Trial:
    kernel: Kernel
    parameters: list[int]
    bounds: list[Bounds]
    checksum: int = 0
    findings: list[Finding] = field(default_factory=list)

    def __str__(self) -> str:
        """Its line of the harness's input."""
        numbers = [self.kernel.number, len(self.parameters), *self.parameters]
        numbers += [len(self.bounds), *(int(n) for b in self.bounds for n in b)]
        return " ".join(map(str, numbers))

    def bugs(self) -> list[tuple[Object, Finding]]:
        return [(o, f) for o, f in zip(self.kernel.objects, self.findings) if f.is_bad]


def consult(oracle: Path, trials: list[Trial]) -> None:
    text = "\n".join(map(str, trials))
    run = subprocess.run([oracle], input=text, text=True, capture_output=True)
    run.check_returncode()
    for trial, line in zip(trials, run.stderr.splitlines(), strict=True):
        answer = json.loads(line)
        trial.checksum = answer["checksum"]
        trial.findings = [Finding(**each) for each in answer["objects"]]


def initial_bounds(of: Object) -> Bounds:
    if of.route in MAPPED:
        return Storage.UNBOUNDED, 0, 0
    storage = Storage.GLOBAL if of.route == Route.GLOBAL else Storage.LOCAL
    return storage, 0, of.size * math.prod(of.extents)


def fit(of: Object, touched: Finding, is_victim: bool, rng: random.Random) -> Bounds:
    """Room to spare lets a check of a whole range pass, and none makes it fail."""
    if not touched.is_touched:
        # Never empty: OpenMP would match that with another object's section.
        return Storage.MAPPED, 0, rng.choice([1, 500]) * of.size
    low, high = touched.low - touched.low % of.alignment, touched.high
    below, above = (rng.choice([0, 0, 1, 400, 400]) * of.size for _ in range(2))
    storage = Storage.MAPPED
    if is_victim:
        half = (high - low) // 2 // of.size * of.size
        if of.route in (Route.TABLE, Route.DEVICE_POINTER) and rng.random() < 0.3:
            storage = Storage.STALE
        elif rng.random() < 0.4:
            below = -rng.choice([of.alignment, of.alignment, of.size, half])
        else:
            above = -rng.choice([1, 1, of.size, of.size, half])
    if low - below >= high + above:
        below, above = (below, of.size) if below < 0 else (of.size, above)
    return storage, low - below, high + above


def is_detectable(of: Object, finding: Finding) -> bool:
    """Whether docs/reports.md promises a report, of a kind that we can foresee."""
    if finding.used_after_free:
        return not finding.reach and not finding.went_far
    if of.is_evident:
        return True
    return finding.reach <= (REDZONE // 2 if of.route in MAPPED else 16)


def choose(
    kernel: Kernel, oracle: Path, rng: random.Random
) -> tuple[list[Trial], list[Trial]]:
    """Trials without a bug and with one, each list the most telling first."""
    unbounded = [initial_bounds(each) for each in kernel.objects]
    trials = [
        Trial(kernel, [rng.choice(p.values) for p in kernel.parameters], unbounded[:])
        for _ in range(CANDIDATES)
    ]
    consult(oracle, trials)
    for trial in trials:
        pairs = zip(kernel.objects, trial.findings)
        mapped = [(each, found) for each, found in pairs if each.route in MAPPED]
        touched = [each for each, found in mapped if found.is_touched]
        has_victim = touched and not trial.bugs() and rng.random() < 0.6
        victim = rng.choice(touched) if has_victim else None
        for each, found in mapped:
            trial.bounds[each.id] = fit(each, found, each is victim, rng)
    consult(oracle, trials)

    # Each way to go wrong gets its turn; those that nothing else hides go first.
    groups = defaultdict(list)
    for trial in trials:
        if trial.bugs() and all(is_detectable(*bug) for bug in trial.bugs()):
            ways = [
                (o.id, f.went_far, f.used_after_free, f.low < trial.bounds[o.id][1])
                for o, f in trial.bugs()
            ]
            groups[tuple(ways)].append(trial)
    turns = [
        (turn + 2 * len(ways), rng.random(), trial)
        for ways, group in groups.items()
        for turn, trial in enumerate(group)
    ]
    bad = [trial for _, _, trial in sorted(turns, key=lambda entry: entry[:2])]
    return [trial for trial in trials if not trial.bugs()], bad


def plan(
    kernels: list[Kernel], oracle: Path, seed: int, runs: int
) -> list[list[Trial]]:
    """A site is reported once in a process, so each run has one bug a kernel."""
    result: list[list[Trial]] = [[] for _ in range(runs)]
    for kernel in kernels:
        rng = random.Random(f"trials {seed} {kernel.number}")
        clean, bad = (cycle(found) for found in choose(kernel, oracle, rng))
        for run in result:
            run += [*islice(clean, 1), *islice(bad, 1)]
    return result
