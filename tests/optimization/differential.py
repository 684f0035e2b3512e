#!/usr/bin/env python3
"""Checks that optimizing the checks changes no verdict.

Each seed gives a program of random kernels, which is linked with check
optimization on and off. On every input, the two must give the same reports and
results, and agree with an oracle that runs the same kernels on the host.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

import kernels
import trials
from trials import Trial

HERE = Path(__file__).resolve().parent
ARCHITECTURES = ["gfx90a", "gfx1100", "gfx942"]
LEVELS = ["2", "2", "3", "2", "1"]
VARIANTS: dict[str, list[str]] = {
    "on": [],
    "off": ["-Wl,--offload-opt=-omptarget-asan-optimize=0"],
}
MOST_WRONG_LINES = 0.005
ENVIRONMENT = {
    "LIBOMPTARGET_ASAN": f"halt_on_error=0:log_format=json:redzone={trials.REDZONE}",
    "LIBOMPTARGET_HEAP_SIZE": str(16 << 20),
}


@dataclass
class Outcome:
    # The kind and the line of each.
    reports: set[tuple[str, int]]
    checksum: int


def build(clang: Path, source: Path, arch: str, flags: list[str]) -> None:
    def run(*arguments: object) -> None:
        command = [clang, "-w", f"-I{HERE / 'Inputs'}", *arguments]
        subprocess.run(list(map(str, command)), check=True, cwd=source.parent)

    # A kernel that overflowed a signed integer would have no right verdict.
    traps = ["-fsanitize=signed-integer-overflow", "-fsanitize-trap=all"]
    run("-DORACLE", *traps, source, "-o", "oracle")
    offload = [*flags, "-fopenmp", f"--offload-arch={arch}"]
    offload += ["-fno-strict-aliasing", "-Xarch_device", "-fsanitize=address"]
    run(*offload, "-c", source, "-o", "kernels.o")
    for name, variant in VARIANTS.items():
        run(*offload, *variant, "kernels.o", "-o", name)


def execute(simulator: Path, program: Path, inputs: Path) -> list[Outcome]:
    """The outcomes of as many trials as the program survives."""
    with inputs.open() as stdin:
        command = ["timeout", "120", str(simulator), "--threads=1", str(program)]
        environment = os.environ | ENVIRONMENT
        log = subprocess.run(
            command, stdin=stdin, stderr=subprocess.PIPE, text=True, env=environment
        ).stderr
    inputs.with_suffix(f".{program.name}.log").write_text(log)

    outcomes = []
    reports: set[tuple[str, int]] = set()
    for line in log.splitlines():
        if not line.startswith("{"):
            print(line)
            break
        entry = json.loads(line)
        if "checksum" in entry:
            outcomes.append(Outcome(reports, entry["checksum"]))
            reports = set()
        else:
            reports.add((entry["kind"], entry["line"]))
    return outcomes


def has_wrong_line(trial: Trial, outcome: Outcome) -> bool:
    """Whether a report names a line that has no bad access.

    That remains possible where LLVM makes one access of those on two lines.
    """
    lines = {line for _, finding in trial.bugs() for line in finding.lines}
    return any(line not in lines for _, line in outcome.reports)


def against_oracle(trial: Trial, outcome: Outcome) -> Iterator[str]:
    bugs, misplaced = trial.bugs(), has_wrong_line(trial, outcome)
    # LLVM widens loads, and what a refused one would have read is then lost.
    is_derailed = any(each.steers for each, _ in bugs)
    unexplained = set(outcome.reports)
    for each, finding in bugs:
        lines = trial.kernel.line_numbers if misplaced else finding.lines
        fitting = {(kind, line) for kind in finding.kinds(each) for line in lines}
        unexplained -= fitting
        if not fitting & outcome.reports and not (is_derailed and len(bugs) > 1):
            yield f"missed the bug in {each.name}: {finding}"
    if bugs and not outcome.reports:
        yield "reported nothing"
    if unexplained and not is_derailed:
        yield f"reported {sorted(unexplained)}, which the oracle does not"
    if not bugs and outcome.checksum != trial.checksum:
        yield "computed a wrong result"


def against_each_other(trial: Trial, on: Outcome, off: Outcome) -> Iterator[str]:
    def verdict(outcome: Outcome) -> list[tuple[str, int]]:
        # The kind of a wild access depends on what the process has mapped there.
        is_wild = any(finding.is_wild for finding in trial.findings)
        same = {"unmapped-access": "heap-buffer-overflow"} if is_wild else {}
        return sorted({(same.get(kind, kind), line) for kind, line in outcome.reports})

    if verdict(on) != verdict(off):
        yield f"on reported {verdict(on)}, but off {verdict(off)}"
    elif on.checksum != off.checksum:
        yield "on and off computed different results"


def check_run(
    simulator: Path, inputs: Path, run: list[Trial], misplaced: list[Trial]
) -> Iterator[str]:
    inputs.write_text("".join(f"{trial}\n" for trial in run))
    outcomes = {v: execute(simulator, inputs.with_name(v), inputs) for v in VARIANTS}
    for number, trial in enumerate(run):
        where = f"kernel{trial.kernel.number}, {inputs.name}:{number + 1}"
        for name, all_of_them in outcomes.items():
            if number == len(all_of_them):
                yield f"{where}: {name} crashed or hung"
                return
            for problem in against_oracle(trial, all_of_them[number]):
                yield f"{where}: {name} {problem}"
        on, off = outcomes["on"][number], outcomes["off"][number]
        if trial.bugs() and has_wrong_line(trial, on):
            misplaced.append(trial)
        for problem in against_each_other(trial, on, off):
            yield f"{where}: {problem}"


def check_seed(seed: int, options: argparse.Namespace) -> bool:
    arch = options.arch or ARCHITECTURES[seed % len(ARCHITECTURES)]
    level = options.level or LEVELS[seed % len(LEVELS)]
    flags = [f"-O{level}", *["-g"] * options.g]
    numbers = options.only or range(options.kernels)
    kinds = options.reductions, options.favour
    chosen = [kernels.generate(seed, number, *kinds) for number in numbers]
    folder = Path(tempfile.mkdtemp(prefix=f"differential-{seed}-"))
    source = folder / "kernels.c"
    source.write_text(kernels.program(chosen))
    simulator = options.tools / "amdgpu-sim"

    runs, problems = [], []
    misplaced: list[Trial] = []
    try:
        build(options.tools / "clang", source, arch, flags)
        runs = trials.plan(chosen, folder / "oracle", seed, options.runs)
    except subprocess.CalledProcessError as error:
        problems.append(str(error))
    for number, run in enumerate(runs):
        problems += check_run(simulator, folder / f"run{number}.txt", run, misplaced)

    bad = sum(bool(trial.bugs()) for run in runs for trial in run)
    clean = sum(map(len, runs)) - bad
    if len(misplaced) > MOST_WRONG_LINES * bad:
        problems.append("too many reports name a line that is not the bug's")
    print(
        f"seed {seed}, {arch} -O{level}: {clean} clean and {bad} bad trials",
        f"({len(misplaced)} with a wrong line), {len(problems)} problems",
    )
    for problem in problems[:12]:
        print(f"  {problem}")
    if problems or options.keep:
        settings = [f"{name}={value}" for name, value in ENVIRONMENT.items()]
        command = shlex.join([*settings, str(simulator), str(folder / "on")])
        print(f"  source: {source}\n  to rerun: {command} < {folder}/run0.txt")
    else:
        shutil.rmtree(folder)
    sys.stdout.flush()
    return not problems


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("seeds", type=seed_range, help="a seed, or FIRST-LAST")
    add("--arch", choices=ARCHITECTURES, help="by default it varies with the seed")
    add("--level", choices=list("0123"), help="of -O; by default it varies too")
    add("-g", action="store_true", help="compile with full debug information")
    add("--kernels", type=int, default=12, help="how many a program has")
    add("--only", type=int, action="append", metavar="N", help="build just kernel N")
    add("--reductions", action="store_true", help="give every kernel a reduction")
    add("--favour", choices=["patterns", "nesting"], default="", help="see patterns.py")
    add("--runs", type=int, default=16, help="how many bugs each kernel is given")
    add("--keep", action="store_true", help="keep the files of seeds that pass too")
    add(
        "--tools",
        type=lambda path: Path(path).resolve(),
        default=HERE.parents[1] / "build" / "bin",
        help="the folder of clang and amdgpu-sim",
    )
    options = parser.parse_args()
    return 0 if all([check_seed(seed, options) for seed in options.seeds]) else 1


if __name__ == "__main__":
    sys.exit(main())
