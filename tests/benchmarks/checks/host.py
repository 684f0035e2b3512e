"""Measures what the plugin costs: device memory, HSA calls and host time."""

import re
from collections import defaultdict
from statistics import median
from typing import Iterator

from limits import memory_allowance
from tables import table
from toolchain import INPUTS, Toolchain

KIB, MIB = 1 << 10, 1 << 20
# Counts and sizes of buffers.
LOADS = [(2, 1024 * MIB), (400, MIB), (2000, 128 * KIB), (5000, 32 * KIB)]
LOADS += [(20_000, 4 * KIB), (100_000, 64)]
STEPS = {
    "launch": "Launch on mapped data",
    "map": "Map and unmap a buffer",
    "region": "Target region that maps two buffers",
    "copy": "`omp_target_memcpy`",
}
# The step, the size of its buffers, and the most extra calls that it may make.
# One copy to the shadow takes three. Many large buffers in quarantine spread the
# changes over a few copies, whose number varies with the buffers' addresses.
CALLS = [("launch", 64, 0.0), ("copy", 64, 0.0), ("map", 64, 0.1)]
CALLS += [("region", 64, 3.1), ("region", MIB, 9.0), ("region", 1024 * MIB, 3.0)]
# LLVM 22's plain build would recycle large buffers too, which no quarantine can.
RECYCLING = "LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=8192"
MAX_GROWTH = 2


def size_text(size: int) -> str:
    unit, name = next(u for u in [(MIB, "MiB"), (KIB, "KiB"), (1, "B")] if size >= u[0])
    return f"{size // unit:,} {name}"


class HostBenchmark:
    def __init__(self, tools: Toolchain) -> None:
        self.tools = tools
        self.missed: list[str] = []
        # Host ASan's own cost is not the plugin's.
        source, checks = INPUTS / "HostLoad.c", ["-Xarch_device", "-fsanitize=address"]
        self.plain, _ = tools.offload("gfx90a", "host-plain", source)
        self.ours, _ = tools.offload("gfx90a", "host-ours", *checks, source)
        self.counter, _ = tools.clang(
            "counter.so", "-shared", "-fPIC", INPUTS / "CountCalls.cpp"
        )

    def memory_rows(self) -> Iterator[list[str]]:
        for count, size in LOADS:
            # Only the plain build has an unused heap. A large one would hide our cost.
            plain, ours = (
                self.tools.statistics(
                    "gfx90a", [program, "hold", count, size], LIBOMPTARGET_HEAP_SIZE="1"
                )["peak_device_bytes"]
                for program in (self.plain, self.ours)
            )
            name = f"{count:,} of {size_text(size)}"
            extra, allowed = ours - plain, memory_allowance(count * size)
            if extra > allowed:
                self.missed.append(f"{name}: {extra >> 20} MiB more device memory")
            amounts = [f"{amount / MIB:,.1f}" for amount in (plain, extra, allowed)]
            yield [name, *amounts]

    def calls_per_step(self, program: object, step: str, size: int) -> float:
        def calls(times: int) -> int:
            command = ["env", f"LD_AUDIT={self.counter}", RECYCLING, program, "repeat"]
            output = self.tools.run([*command, times, 0, size, step], "--arch=gfx90a")
            return sum(map(int, re.findall(r"^hsa_\w+ (\d+)$", output, re.MULTILINE)))

        # From two runs, so that what happens only once cancels out.
        times = 8 if size > MIB else 256
        return (calls(2 * times) - calls(times)) / times

    def call_rows(self) -> Iterator[list[str]]:
        for step, size, limit in CALLS:
            plain = self.calls_per_step(self.plain, step, size)
            extra = self.calls_per_step(self.ours, step, size) - plain
            name = STEPS[step] + f" of {size_text(size)}" * (step in ("map", "region"))
            if not plain:
                self.missed.append(f"{name}: no HSA call was counted")
            if extra > limit:
                self.missed.append(f"{name}: {extra:.2f} more HSA calls")
            yield [name, f"{plain:.2f}", f"{extra:.2f}"]

    def time_rows(self) -> Iterator[list[str]]:
        cases = [(self.plain, 10_000), (self.ours, 10_000), (self.ours, 100_000)]
        samples: dict[tuple[str, int], list[int]] = defaultdict(list)
        # The cases alternate, so that a busy machine slows all of them.
        for _ in range(5):
            for case, (program, live) in enumerate(cases):
                steps = list(STEPS) * 3
                output = self.tools.run([program, "repeat", 1000, live, 64, *steps])
                for step, nanoseconds in zip(steps, output.split(), strict=True):
                    samples[step, case].append(int(nanoseconds))
        for step, name in STEPS.items():
            plain, few, many = (median(samples[step, case]) / 1000 for case in range(3))
            if many > MAX_GROWTH * few:
                self.missed.append(f"{name}: {many / few:.1f}x slower at 100,000")
            times = [f"{time:.1f} µs" for time in (plain, few, many)]
            yield [name, *times, f"{many / few:.2f}×"]

    def call_table(self) -> str:
        """Every call that libomptarget makes, as an average. The maps move no data."""
        return table(["Step", "Plain HSA calls", "Extra HSA calls"], self.call_rows())

    def tables(self, timed: bool) -> dict[str, str]:
        memory = ["Buffers", "Plain MiB", "Extra MiB", "Target for the extra MiB"]
        time = ["Step", "Plain, 10,000", "Ours, 10,000", "Ours, 100,000", "Growth"]
        sections = {"memory": table(memory, self.memory_rows())}
        return sections | ({"time": table(time, self.time_rows())} if timed else {})
