"""Measures what it costs to check unified shared memory: in kernels and on the host."""

from pathlib import Path
from statistics import geometric_mean, median, median_low

from device import KERNELS
from host import MAX_GROWTH
from tables import table
from toolchain import INPUTS, Toolchain

# Each with the option that turns its XNACK on.
MACHINES = {"gfx90a": "--xnack", "gfx942": "--apu"}
MAX_MEAN, MAX_INSTRUCTIONS = 1.3, 2.5
# Its pointers are neither arguments nor members, so it relies on hints. Which of
# those collide varies with the addresses of a run, so it counts the median of three.
ROWS, MAX_ROWS = INPUTS / "Rows.c", 3.5
STEPS = ["`malloc` and `free`", "Launch on two blocks"]


class UnifiedBenchmark:
    def __init__(self, tools: Toolchain) -> None:
        self.tools = tools
        self.missed: list[str] = []

    def instructions(
        self, archs: list[str], source: Path, runs: int = 1
    ) -> dict[str, float]:
        """For each architecture, the multiple of the plain build."""

        def run(program: Path, arch: str) -> int:
            figures = self.tools.statistics(arch, [program], MACHINES[arch])
            return int(figures["instructions"])

        def count(*flags: str) -> list[int]:
            arguments = [",".join(archs), "unified", "-DUNIFIED", *flags]
            program, _ = self.tools.offload(*arguments, source)
            return [
                median_low(run(program, arch) for _ in range(runs)) for arch in archs
            ]

        pairs = zip(archs, count(), count("-fsanitize=address"))
        return {arch: ours / plain for arch, plain, ours in pairs}

    def kernel_table(self, archs: list[str], kernels: list[str]) -> str:
        costs = {name: self.instructions(archs, KERNELS[name]) for name in kernels}
        of_rows = self.instructions(archs, ROWS, runs=3)
        rows = []
        for arch in archs:
            each = {name: cost[arch] for name, cost in costs.items()}
            print(arch, *(f"{name} {cost:.2f}" for name, cost in each.items()))
            mean, worst = geometric_mean(each.values()), max(each.values())
            is_whole = kernels == list(KERNELS)
            if worst > MAX_INSTRUCTIONS or (is_whole and mean > MAX_MEAN):
                self.missed.append(f"{arch} unified: {mean:.3f}x, {worst:.3f}x")
            if of_rows[arch] > MAX_ROWS:
                self.missed.append(f"{arch} unified rows: {of_rows[arch]:.3f}x")
            cost = f"**{mean:.2f}×** (at most {worst:.2f}×)"
            rows.append([f"{arch} `{MACHINES[arch]}`", cost, f"{of_rows[arch]:.2f}×"])
        return table(["Instructions", "The kernels", "Tables of rows"], rows)

    def host_table(self) -> str:
        source = INPUTS / "HostHeap.c"
        program, _ = self.tools.offload("gfx90a", "heap", "-fsanitize=address", source)
        cases = [("0", 10_000), ("1", 10_000), ("1", 100_000)]
        # The cases alternate, so that a busy machine slows all of them.
        samples = [
            [
                self.tools.run([program, live], "--xnack", LIBOMPTARGET_ASAN=on).split()
                for on, live in cases
            ]
            for _ in range(9)
        ]
        rows = []
        for step, name in enumerate(STEPS):
            off, few, many = (
                median(int(sample[case][step]) for sample in samples) / 1000
                for case in range(len(cases))
            )
            if many > MAX_GROWTH * few:
                self.missed.append(f"{name}: {many / few:.1f}x slower at 100,000")
            times = [f"{time:.2f} µs" for time in (off, few, many)]
            rows.append([name, *times, f"{many / few:.2f}×"])
        header = ["Step", "Host ASan alone, 10,000", "Ours, 10,000", "Ours, 100,000"]
        return table([*header, "Growth"], rows)
