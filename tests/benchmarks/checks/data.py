"""Measures what the data checks cost: in kernels, in device memory and on the host."""

import re
from statistics import geometric_mean

from device import KERNELS, compile_once
from host import MIB, size_text
from tables import table
from toolchain import INPUTS, Toolchain

CHECKS = "-fsanitize-address-gpu-checks=data"
# Each with the flags that bring it about, and the target of its geometric mean.
PHASES: dict[str, tuple[list[str], float]] = {
    "Valid buffers": (["-Dfrom=tofrom"], 1.2),
    "First writes": ([], 1.5),
}
MAX_INSTRUCTIONS = 3.0
MAX_MEMORY = 0.15
# Bytes in each of two buffers, and launches.
LOADS = [(16 * MIB, 20), (160 * MIB, 20), (16 * MIB, 200)]


class DataBenchmark:
    def __init__(self, tools: Toolchain) -> None:
        self.tools = tools
        self.missed: list[str] = []

    def instructions(self, archs: list[str], kernel: str) -> dict[str, list[float]]:
        """For each architecture, each phase's multiple of the plain build."""

        def count(name: str, *arguments: object) -> list[int]:
            program, _ = self.tools.offload(",".join(archs), name, *arguments)
            return [self.tools.statistics(a, [program])["instructions"] for a in archs]

        plain = count("data-plain", compile_once(self.tools, archs, kernel, "plain"))
        checks = ["-Xarch_device", "-fsanitize=address", CHECKS, KERNELS[kernel]]
        phases = [count("data", *flags, *checks) for flags, _ in PHASES.values()]
        return {
            arch: [counts[at] / plain[at] for counts in phases]
            for at, arch in enumerate(archs)
        }

    def kernel_table(self, archs: list[str], kernels: list[str]) -> str:
        costs = {kernel: self.instructions(archs, kernel) for kernel in kernels}
        rows = []
        for arch in archs:
            rows.append([arch])
            for at, (phase, (_, ceiling)) in enumerate(PHASES.items()):
                each = {kernel: costs[kernel][arch][at] for kernel in kernels}
                print(arch, phase, *(f"{k} {cost:.2f}" for k, cost in each.items()))
                mean, worst = geometric_mean(each.values()), max(each.values())
                rows[-1].append(f"**{mean:.2f}×** (at most {worst:.2f}×)")
                is_whole = kernels == list(KERNELS)
                if worst > MAX_INSTRUCTIONS or (is_whole and mean > ceiling):
                    self.missed.append(f"{arch} {phase}: {mean:.3f}x, {worst:.3f}x")
        return table(["Instructions", *PHASES], rows)

    def host_table(self) -> str:
        source = INPUTS / "TimeSteps.c"
        plain, _ = self.tools.offload("gfx90a", "steps-plain", source)
        flags = ["-fsanitize=address", CHECKS, source]
        ours, _ = self.tools.offload("gfx90a", "steps-ours", *flags)

        def run(program: object, size: int, launches: int) -> tuple[int, ...]:
            counts = self.tools.statistics(
                "gfx90a",
                [program, size, launches],
                LIBOMPTARGET_ASAN="print_stats=1",
                LIBOMPTARGET_HEAP_SIZE="1",
            )
            found = re.search(r"compared (\d+) .* read (\d+)", self.tools.messages)
            work = map(int, found.groups() if found else ())
            return counts["peak_device_bytes"], *work

        rows = []
        for size, launches in LOADS:
            # From two runs, so that the work of mapping cancels out.
            _, *once = run(ours, size, 1)
            peak, *often = run(ours, size, 1 + launches)
            compared, read = ((b - a) // launches for a, b in zip(once, often))
            extra = peak / run(plain, size, 1)[0] - 1
            name = f"2 of {size_text(size)}"
            if compared > 2 * size or (size > 100 * MIB and extra > MAX_MEMORY):
                self.missed.append(f"data, {name}: {extra:.1%}, {compared} compared")
            cells = [f"{amount / MIB:.2f} MiB" for amount in (compared, read)]
            rows.append([name, str(launches), *cells, f"{extra:.1%}"])
        header = ["Compared per launch", "Read back per launch", "Extra device memory"]
        return table(["Buffers", "Launches", *header], rows)
