#!/usr/bin/env python3
"""Measures the simulator's slowdown and start-up time. Fails if over target."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
MAX_SLOWDOWN = 300
MAX_START_UP_SECONDS = 0.5


def slowdown(simulator: Path, program: Path) -> float:
    """One simulator thread against one host core."""
    output = subprocess.check_output([simulator, "--threads=1", program], text=True)
    host, device = map(float, output.split())
    return device / host


def start_up(simulator: Path, program: Path) -> float:
    """A whole run of a program that has one trivial target region."""
    samples = []
    for _ in range(9):
        start = time.perf_counter()
        subprocess.run([simulator, program, "start-up"], check=True)
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parents[2] / "build")
    tools = parser.parse_args().build / "bin"

    print("| Architecture | Triad slowdown | Start-up |\n| --- | --- | --- |")
    within_target = True
    with tempfile.TemporaryDirectory() as folder:
        for arch in ("gfx90a", "gfx942", "gfx1100"):
            program = Path(folder) / arch
            flags = ["-O2", "-fopenmp", f"--offload-arch={arch}"]
            subprocess.run(
                [tools / "clang", *flags, HERE / "Triad.c", "-o", program], check=True
            )
            ratio = slowdown(tools / "amdgpu-sim", program)
            seconds = start_up(tools / "amdgpu-sim", program)
            print(f"| {arch} | {ratio:.0f}× | {seconds * 1000:.0f} ms |")
            within_target &= ratio <= MAX_SLOWDOWN and seconds < MAX_START_UP_SECONDS
    return 0 if within_target else 1


if __name__ == "__main__":
    sys.exit(main())
