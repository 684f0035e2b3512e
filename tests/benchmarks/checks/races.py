"""Measures what the race checks cost in kernels."""

from statistics import geometric_mean

from device import KERNELS, compile_once
from tables import table
from toolchain import Toolchain

CHECKS = ["-Xarch_device", "-fsanitize=address", "-fsanitize-address-gpu-checks=races"]
MAX_MEAN = 3.0
# These have no access that may race.
PROVED = ["triad", "stencil-2d", "stencil-3d"]
MAX_PROVED = 1.3


def multiples(tools: Toolchain, archs: list[str], kernel: str) -> list[float]:
    """For each architecture, the instructions over those of the plain build."""

    def count(name: str, *arguments: object) -> list[int]:
        program, _ = tools.offload(",".join(archs), name, *arguments)
        return [tools.statistics(arch, [program])["instructions"] for arch in archs]

    plain = count("races-plain", compile_once(tools, archs, kernel, "plain"))
    return [a / b for a, b in zip(count("races", *CHECKS, KERNELS[kernel]), plain)]


def kernel_table(
    tools: Toolchain, archs: list[str], kernels: list[str], missed: list[str]
) -> str:
    """Adds to `missed` the limits that are exceeded."""
    costs = {kernel: multiples(tools, archs, kernel) for kernel in kernels}
    rows = [[name, *(f"{cost:.2f}×" for cost in each)] for name, each in costs.items()]
    means = [geometric_mean(column) for column in zip(*costs.values())]
    rows.append(["Geometric mean", *(f"**{mean:.2f}×**" for mean in means)])
    if kernels == list(KERNELS) and max(means) > MAX_MEAN:
        missed.append(f"races: a mean of {max(means):.2f}x")
    for kernel in PROVED:
        if max(costs.get(kernel, [0])) > MAX_PROVED:
            missed.append(f"races: {kernel} takes {max(costs[kernel]):.2f}x")
    return table(["Instructions", *archs], rows)
