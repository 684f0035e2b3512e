#!/usr/bin/env python3
"""Compares the race checks' verdicts on random kernels with a happens-before model."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Iterator

from generator import Kernel, Program

ROOT = Path(__file__).resolve().parents[2]
ARCHITECTURES = ["gfx90a", "gfx1100", "gfx942"]
LEVELS = ["-O2", "-O0", "-O1", "-O3"]
FLAGS = ["-g", "-w", "-fopenmp", "-fsanitize=address"]
FLAGS += ["-fsanitize-address-gpu-checks=races"]


def run(program: Program, seed: int, tools: Path, source: Path) -> list[str]:
    """The reports of one run."""
    source.write_text("\n".join(program.lines) + "\n")
    binary = source.with_suffix("")
    arch = f"--offload-arch={ARCHITECTURES[seed % len(ARCHITECTURES)]}"
    build = [tools / "clang", *FLAGS, arch, LEVELS[seed % len(LEVELS)], source]
    subprocess.run([*map(str, build), "-o", str(binary)], check=True)
    ran = subprocess.run(
        [str(tools / "amdgpu-sim"), f"--seed={seed}", "--", str(binary)],
        env=os.environ | {"LIBOMPTARGET_ASAN": "halt_on_error=0:exitcode=0"},
        capture_output=True,
        text=True,
    )
    if ran.returncode:
        sys.exit(f"{source}: exit status {ran.returncode}\n{ran.stderr}")
    return ran.stderr.split("ERROR: AddressSanitizer: ")[1:]


def uses_critical(kernel: Kernel) -> bool:
    return any(each.action == "critical" for each in kernel.statements())


def compare(program: Program, reports: list[str], tally: Counter[str]) -> Iterator[str]:
    found = set()
    for report in reports:
        # A helper is named for the line that calls it.
        frames = re.findall(r"#0 \S+ in (?:put(\d+)|kernel\d+ \S+:(\d+):)", report)
        count = 1 if "no longer known" in report else 2
        places = [program.find(int(a or b)) for a, b in frames[:count]]
        numbers = sorted(place[1] for place in places if place)
        kernel = places[0][0] if places and places[0] else None
        races = kernel.races if kernel and len(numbers) == count else set()
        if not any(numbers in ([a, b], [a], [b]) for a, b in races):
            yield f"a false report: {report}"
        found.add(kernel)
        tally["reports"] += 1
        tally["whole"] += count == 2
    for number, kernel in enumerate(program.kernels):
        kind = "clean" if not kernel.races else "racy"
        kind = "doubtful" if kernel.races and uses_critical(kernel) else kind
        tally[kind] += 1
        tally[f"{kind} found"] += kernel in found
        if kind == "racy" and kernel not in found:
            yield f"a missed race in kernel{number}: {kernel.races}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", help="such as 7, or 0-99")
    parser.add_argument("--kernels", type=int, default=20, help="in each program")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the programs")
    parser.add_argument("--tools", type=Path, default=ROOT / "build" / "bin")
    options = parser.parse_args()
    first, _, last = options.seeds.partition("-")

    errors: list[str] = []
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        for seed in range(int(first), int(last or first) + 1):
            source = (options.keep or Path(temporary)) / f"seed-{seed}.c"
            program = Program(seed, options.kernels)
            reports = run(program, seed, options.tools, source)
            errors += (f"{source}: {e}\n" for e in compare(program, reports, tally))
    print(*errors, sep="", file=sys.stderr, end="")
    print(f"{tally['clean found']} of {tally['clean']} clean kernels reported")
    print(f"{tally['racy found']} of {tally['racy']} races found")
    print(f"{tally['doubtful found']} of {tally['doubtful']} beside a critical section")
    print(f"{tally['whole']} of {tally['reports']} reports give both accesses")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
