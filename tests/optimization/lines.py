#!/usr/bin/env python3
"""Checks that a report names the line of its access, wherever LLVM has put that.

Each seed gives a program of random loop nests and branches, rich in accesses that
can be hoisted, kept in a register or merged. Every access has an array of its own
and overflows it, so a report's variable tells which line it must name.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from differential import ARCHITECTURES, LEVELS, MOST_WRONG_LINES, seed_range

KERNELS = 12
OPTIONS = "halt_on_error=0:log_format=json:redzone=4096"


class Program:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(f"lines {seed}")
        self.lines = ["int main(int Argc, char **Argv) {", "int N = 5 * Argc;"]
        self.line_of: dict[str, int] = {}
        for _ in range(KERNELS):
            self.kernel()
        self.lines.append("}")

    def access(self, counters: list[str]) -> None:
        name = f"A{len(self.line_of)}"
        index = self.rng.choice(["2", "N", *counters, f"I * N + {counters[-1]}"])
        element = f"{name}[1 + {index}]"
        forms = [f"S = S * 31 + {element};", f"{element} = S;", f"{element} += S;"]
        self.lines += self.rng.choices([*forms, f"S = {element};"], [12, 3, 3, 1])
        self.line_of[name] = len(self.lines)

    def block(self, head: str, counters: list[str], depth: int) -> None:
        self.lines.append(head + " {")
        for _ in range(self.rng.randint(1, 3) if depth else 5):
            kind = self.rng.choices(["access", "loop", "branch"], [6, 3, 2])[0]
            if kind == "access" or depth == 2:
                self.access(counters)
            elif kind == "loop":
                j = f"J{depth}"
                head = f"for (int {j} = 0; {j} < N; ++{j})"
                self.block(head, [*counters, j], depth + 1)
            else:
                self.block(f"if ({self.rng.choice(counters)} & 1)", counters, depth + 1)
                if self.rng.random() < 0.5:
                    self.block("else", counters, depth + 1)
        self.lines.append("}")

    def kernel(self) -> None:
        start, first = len(self.lines), len(self.line_of)
        self.lines += ["", "", "for (int I = 0; I < N; ++I) {", "unsigned long S = I;"]
        self.block("", ["I"], 0)
        self.lines += ["Out[I] = S;", "}", "}"]
        names = list(self.line_of)[first:]
        arrays = ", ".join(f"*{name} = Data + {i}" for i, name in enumerate(names))
        sections = ", ".join(f"{name}[0:1]" for name in names)
        self.lines[start] = f"{{ unsigned long Data[{len(names)}] = {{0}}, {arrays};"
        self.lines[start] += " unsigned long Out[5];"
        directive = "#pragma omp target teams distribute parallel for"
        self.lines[start + 1] = f"{directive} map({sections})"


def check_seed(seed: int, tools: Path) -> tuple[int, int]:
    """How many accesses were reported, and how many at no right line."""
    program = Program(seed)
    arch = ARCHITECTURES[seed % len(ARCHITECTURES)]
    flags = [f"-O{LEVELS[seed % len(LEVELS)]}", "-fopenmp", f"--offload-arch={arch}"]
    flags += ["-Xarch_device", "-fsanitize=address", "lines.c"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lines.c").write_text("\n".join(program.lines))
        subprocess.run([str(tools / "clang"), *flags], cwd=folder, check=True)
        log = subprocess.run(
            [tools / "amdgpu-sim", "--threads=1", "./a.out"],
            cwd=folder,
            env=os.environ | {"LIBOMPTARGET_ASAN": OPTIONS},
            stderr=subprocess.PIPE,
            text=True,
        ).stderr

    reported: dict[str, set[int]] = {}
    for report in map(json.loads, log.splitlines()):
        reported.setdefault(report["variable"].split("[")[0], set()).add(report["line"])
    wrong = [name for name in reported if program.line_of[name] not in reported[name]]
    for name in wrong:
        line, named = program.line_of[name], sorted(reported[name])
        print(f"seed {seed}: line {line}, '{program.lines[line - 1]}', is at {named}")
    return len(reported), len(wrong)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=seed_range, help="a seed, or FIRST-LAST")
    parser.add_argument("--tools", type=Path, required=True, help="clang's folder")
    options = parser.parse_args()
    counts = [check_seed(seed, options.tools.resolve()) for seed in options.seeds]
    total, wrong = map(sum, zip(*counts))
    print(f"{wrong} of {total} bad accesses have only a wrong line")
    return 0 if total and wrong <= MOST_WRONG_LINES * total else 1


if __name__ == "__main__":
    sys.exit(main())
