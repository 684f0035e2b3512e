#!/usr/bin/env python3
"""Compares the data checks' verdicts on random programs with a byte-exact model."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Iterator

from generator import Program

ROOT = Path(__file__).resolve().parents[2]
ARCHITECTURES = ["gfx90a", "gfx1100", "gfx942"]
LEVELS = ["-O2", "-O0", "-O1", "-O3"]
FLAGS = ["-g", "-fopenmp", "-fsanitize=address", "-fsanitize-address-gpu-checks=data"]


def compare(
    program: Program, seed: int, settings: argparse.Namespace, folder: Path
) -> Iterator[str]:
    tools = settings.tools
    front_end = ["--rocm", settings.rocm] if settings.rocm else []
    source, binary = folder / f"seed-{seed}.c", folder / f"seed-{seed}"
    source.write_text("\n".join(program.lines) + "\n")
    arch = f"--offload-arch={ARCHITECTURES[seed % len(ARCHITECTURES)]}"
    build = [tools / "clang", *FLAGS, arch, LEVELS[seed % len(LEVELS)], source]
    subprocess.run([*map(str, build), "-o", str(binary)], check=True)
    options = "halt_on_error=0:exitcode=0:log_format=json"
    run = subprocess.run(
        [str(tools / "amdgpu-sim"), *front_end, "--devices=2", "--", str(binary)],
        env=os.environ | {"LIBOMPTARGET_ASAN": options},
        capture_output=True,
        text=True,
    )
    if run.returncode:
        yield f"{source}: exit status {run.returncode}\n{run.stderr}"
        return

    reports = {r["line"]: r["kind"] for r in map(json.loads, run.stderr.splitlines())}
    printed = dict(line.split() for line in run.stdout.splitlines())
    for line in sorted(reports.keys() | program.reads.keys()):
        read = program.reads.get(line)
        wanted = read.verdicts if read else {None}
        if reports.get(line) not in wanted:
            yield f"{source}:{line}: reported {reports.get(line)}, not one of {wanted}"
        # A bad read goes ahead unchanged.
        if read and read.value not in (None, float.fromhex(printed[str(line)])):
            yield f"{source}:{line}: gave {printed[str(line)]}, not {read.value}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", help="such as 7, or 0-99")
    parser.add_argument("--steps", type=int, default=240, help="in each program")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the programs")
    parser.add_argument("--tools", type=Path, default=ROOT / "build" / "bin")
    parser.add_argument("--rocm", metavar="PREFIX", help="as for amdgpu-sim")
    options = parser.parse_args()
    first, _, last = options.seeds.partition("-")

    errors: list[str] = []
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        for seed in range(int(first), int(last or first) + 1):
            program = Program(seed, options.steps)
            errors += compare(program, seed, options, folder)
            for read in program.reads.values():
                may_pass = None in read.verdicts
                is_sure = not may_pass or len(read.verdicts) == 1
                tally[("good" if may_pass else "bad") if is_sure else "either"] += 1
    print(*errors, sep="\n", file=sys.stderr, end="")
    print(f"{tally['good']} good reads, {tally['bad']} bad, {tally['either']} either")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
