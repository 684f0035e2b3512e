"""What our checks may cost over a plain build: the targets, and the ceilings.

A ceiling is what a kernel cost when ceilings.json was last written, and a little
more. Build time has a target, but is no exact count, and so is not judged here.
"""

import json
import math
from itertools import chain
from typing import Iterator

from device import FORTRAN_KERNELS, KERNELS, PATTERNS
from device import Results, Sizes, Variants, mean, ratio
from toolchain import HERE

CEILINGS = HERE / "ceilings.json"
SLACK = 1.01
MAX_INSTRUCTIONS = 1.6
# For those that allocate on the device.
MAX_INSTRUCTIONS_OF = {"heap": 2.0, "nested": 2.0}
MAX_MEMORY_OPS = 1.5
# The mean of the C kernels, with and without the patterns.
MEAN_VGPRS = {"vgprs": 1.3}
# For each code object, and for the code of a program with all the kernels. One plain
# kernel is mostly smaller than the hooks, so only its ceiling holds its code.
MAX_CODE_SIZE = 2.5
MEAN_TARGETS = {"instructions": 1.15, "memory_ops": 1.1}


def memory_allowance(buffer_bytes: int) -> float:
    return 0.03 * buffer_bytes + (32 << 20)


def write_ceilings(groups: list[Results]) -> None:
    lines = []
    for arch, kernels in chain.from_iterable(group.items() for group in groups):
        for kernel, variants in kernels.items():
            ceilings = {
                metric: math.ceil(ratio(variants, metric) * SLACK * 1000) / 1000
                for metric in (*MEAN_TARGETS, "vgprs", "code_size")
            }
            lines.append(f'  "{arch} {kernel}": {json.dumps(ceilings)}')
    CEILINGS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def missed_in_size(variants: Variants) -> Iterator[str]:
    if (cost := ratio(variants, "file_size")) > MAX_CODE_SIZE:
        yield f"its code object is {cost:.3f}x, over the target of {MAX_CODE_SIZE}x"
    extra = variants["ours"].device_bytes - variants["plain"].device_bytes
    if extra > memory_allowance(0):
        yield f"needs {extra >> 20} MiB more device memory"


def missed_targets(kernel: str, variants: Variants) -> Iterator[str]:
    plain, ours = variants["plain"], variants["ours"]
    limit = MAX_INSTRUCTIONS_OF.get(kernel, MAX_INSTRUCTIONS)
    if (cost := ratio(variants, "instructions")) > limit:
        yield f"instructions are {cost:.3f}x, over the target of {limit}x"
    if (lost := plain.code.occupancy - ours.code.occupancy) > 1:
        yield f"loses {lost} waves of occupancy"
    if (cost := ratio(variants, "memory_ops")) > MAX_MEMORY_OPS:
        yield f"memory operations are {cost:.3f}x, over the target of {MAX_MEMORY_OPS}x"
    if plain.code.is_spmd and not ours.code.is_spmd:
        yield "is no longer SPMD"
    if ours.code.scratch_bytes and not plain.code.scratch_bytes:
        yield "needs scratch"
    if ours.code.has_dynamic_stack and not plain.code.has_dynamic_stack:
        yield "needs a dynamic stack"


def violations(results: Results) -> Iterator[str]:
    ceilings = json.loads(CEILINGS.read_text())
    for arch, kernels in results.items():
        for kernel, variants in kernels.items():
            name = f"{arch} {kernel}"
            misses = list(missed_targets(kernel, variants))
            # Only their ceilings hold the patterns to a size.
            misses += missed_in_size(variants) if kernel not in PATTERNS else []
            yield from (f"{name}: {miss}" for miss in misses)
            if name not in ceilings:
                yield f"{name}: has no ceilings"
            for metric, limit in ceilings.get(name, {}).items():
                if (cost := ratio(variants, metric)) > limit:
                    yield f"{name}: {metric} {cost:.3f}x, over its ceiling of {limit}x"
        if kernels.keys() in (KERNELS.keys(), FORTRAN_KERNELS.keys()):
            yield from missed_means(arch, kernels)


def missed_means(arch: str, kernels: dict[str, Variants]) -> Iterator[str]:
    is_fortran = kernels.keys() == FORTRAN_KERNELS.keys()
    name = f"{arch}, {len(kernels)} kernels"
    for metric, limit in (MEAN_TARGETS | ({} if is_fortran else MEAN_VGPRS)).items():
        if (cost := mean(kernels, metric)) > limit:
            yield f"{name}: mean {metric} {cost:.3f}x, over the target of {limit}x"
    if all("stock" in variants for variants in kernels.values()):
        cost, limit = mean(kernels, "own_code"), mean(kernels, "own_code", "stock")
        if cost > limit:
            yield f"{name}: code without hooks {cost:.3f}x, over stock's {limit:.3f}x"


def oversized(sizes: Sizes) -> Iterator[str]:
    for arch, size in sizes.items():
        if (cost := size["ours"] / size["plain"]) > MAX_CODE_SIZE:
            yield f"{arch}: code size {cost:.3f}x, over the target of {MAX_CODE_SIZE}x"
