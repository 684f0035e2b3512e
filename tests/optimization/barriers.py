#!/usr/bin/env python3
"""Checks that a team's threads still meet at their barriers.

Each seed gives a program of race-free kernels, in which loops that the threads
leave at different times alternate with barriers, inside loops that they leave
together. With any checks it must report nothing, and print what the host's
threads print.
"""

import argparse
import itertools
import random
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ARCHITECTURES = ["gfx90a", "gfx1100"]
# -Oz rotates no loop, and all checks together keep many from being rotated.
BUILDS = [("-Oz", "none"), ("-O2", "all"), ("-O3", "none"), ("-O1", "races")]
BARRIER = "\n#pragma omp barrier\n"

PROGRAM = """#include <omp.h>
#include <stdio.h>
enum {{ Threads = {threads}, Most = 48 }};
int main(int Argc, char **Argv) {{
  unsigned N = 44 + Argc, G[Most], H[Most], Out[Threads];
  for (unsigned I = 0; I < N; ++I)
    G[I] = I * 2654435761u >> 9, H[I] = I * 40503u >> 3;
{kernels}
}}
"""

KERNEL = """#ifndef HOST
#pragma omp target teams num_teams(1) thread_limit(Threads) map(G, H, Out)
#endif
{{ unsigned L[Most], M[Most], Ticks[1];
#pragma omp parallel num_threads(Threads)
{{ unsigned T = omp_get_thread_num(), Own = T, Shared = 5, P[4] = {{0}};
for (unsigned I = T; I < N; I += Threads) L[I] = I * 77, M[I] = I * I;
if (T == 0) Ticks[0] = 0;
#pragma omp barrier
{body}
for (unsigned I = T; I < N; I += Threads) Own += G[I] + 3 * H[I] + 5 * L[I] + M[I];
Out[T] = Own; }} }}
for (unsigned I = 0; I < Threads; ++I) printf("%u\\n", Out[I]);
"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = (f"V{number}" for number in itertools.count())

    def work(self, to: str, source: str, i: str, depth: int = 0) -> str:
        """Writes element `i` of one array, and reads anywhere in another."""
        simple = [
            f"{to}[{i}] += {source}[({i} * 3 + 1) % N];",
            f"{to}[{i}] = {to}[{i}] * 5 + {source}[Own & 31];",
            f"P[Own & 3] += {source}[{i}]; Own += P[{i} % 4];",
        ]
        if depth > 1 or self.random.random() < 0.35:
            return self.random.choice(simple)
        one, two = (self.work(to, source, i, depth + 1) for _ in range(2))
        k = next(self.names)
        leave = self.random.choice(["break", "continue"])
        return self.random.choice(
            [
                one + two,
                f"if ({source}[({i} + 7) % N] & 1) {{ {one} }} else {{ {two} }}",
                f"for (unsigned {k} = 0; {k} < {source}[{i}] % 5; ++{k}) {{ {one} }}",
                f"if ({source}[{i}] % 8 == 3) {leave}; {one}",
            ]
        )

    def phase(self) -> str:
        to, source = self.random.sample("GHLM", 2)
        i = next(self.names)
        head = self.random.choice(
            [
                f"for (unsigned {i} = T; {i} < N; {i} += Threads)",
                f"unsigned {i} = T - Threads; while (({i} += Threads) < N)",
                f"if (T == 1) for (unsigned {i} = 0; {i} < N; {i} += 7)",
            ]
        )
        share = self.random.choice(["", f"Shared = {source}[3];"])
        return f"{{ {head} {{ {self.work(to, source, i)} }} }} {share}{BARRIER}"

    def statement(self, depth: int = 0) -> str:
        if depth > 2 or self.random.random() < 0.3:
            return self.phase()
        one, two = (self.statement(depth + 1) for _ in range(2))
        k = next(self.names)
        # A count in memory leaves its loop's header without a phi.
        tick = f"if (T == 0) ++Ticks[0];{BARRIER}{k} = Ticks[0];{BARRIER}"
        return self.random.choice(
            [
                f"unsigned {k}; do {{ {one}{tick} }} while ({k} % 3 && {k} < 12);",
                f"for (;;) {{ unsigned {k}; {one}{tick} if ({k} % 3 == 0 || {k} > 12)"
                f" break; if ({k} & 1) continue; {two} }}",
                f"for (unsigned {k} = 4; {k} > 1; {k} /= 2) {{ {one}{two} }}",
                f"if (Shared & 1) {{ {one} }} else {{ {two} }}",
            ]
        )

    def program(self) -> str:
        kernels = (KERNEL.format(body=self.statement()) for _ in range(3))
        threads = self.random.choice([32, 40, 96])
        return PROGRAM.format(threads=threads, kernels="".join(kernels))


def output_of(*command: object) -> str:
    words = list(map(str, command))
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def passes(seed: int, tools: Path, folder: Path) -> bool:
    source, program = folder / f"seed-{seed}.c", folder / f"seed-{seed}"
    source.write_text(Generator(seed).program())
    build = [tools / "clang", "-fopenmp", source, "-o", program]
    output_of(*build, "-O1", "-DHOST")
    expected = output_of(program)

    level, checks = BUILDS[seed % len(BUILDS)]
    arch = ARCHITECTURES[seed // len(BUILDS) % len(ARCHITECTURES)]
    flags = ["-fsanitize=address", f"-fsanitize-address-gpu-checks={checks}"]
    output_of(*build, level, f"--offload-arch={arch}", *flags)
    found = output_of(tools / "amdgpu-sim", f"--arch={arch}", "--", program)
    verdict = "right" if found == expected else "WRONG"
    print(f"seed {seed}, {arch} {level}, checks={checks}: {verdict}", flush=True)
    return found == expected


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", help="such as 7, or 0-99")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for the programs")
    parser.add_argument("--tools", type=Path, default=ROOT / "build" / "bin")
    options = parser.parse_args()
    first, _, last = options.seeds.partition("-")
    with tempfile.TemporaryDirectory() as temporary:
        results = [
            passes(seed, options.tools, options.keep or Path(temporary))
            for seed in range(int(first), int(last or first) + 1)
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
