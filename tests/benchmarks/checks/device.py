"""Measures each kernel: plain, with our checks, and with LLVM's stock ones."""

import statistics
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Callable

import codeobject
from toolchain import HERE, INPUTS, Toolchain

ARCHITECTURES = ["gfx90a", "gfx1100"]
KERNELS = {path.stem: path for path in sorted((HERE / "kernels").glob("*.c"))}
STOCK_OPTIONS = ["force-dynamic-shadow", "globals=0", "constructor-kind=none"]


@dataclass
class Measurement:
    instructions: int
    memory_ops: int
    device_bytes: int
    build_seconds: float
    code: codeobject.CodeObject


# By variant: plain, ours and perhaps stock.
Variants = dict[str, Measurement]
# By architecture and kernel.
Results = dict[str, dict[str, Variants]]
Metric = Callable[[Measurement], float]

METRICS: dict[str, Metric] = {
    "instructions": lambda m: m.instructions,
    "memory_ops": lambda m: m.memory_ops,
    "code_size": lambda m: m.code.code_bytes,
    "build_time": lambda m: m.build_seconds,
}


def ratio(variants: Variants, metric: str, variant: str = "ours") -> float:
    return METRICS[metric](variants[variant]) / METRICS[metric](variants["plain"])


def mean(kernels: dict[str, Variants], metric: str, variant: str = "ours") -> float:
    return statistics.geometric_mean(
        ratio(variants, metric, variant) for variants in kernels.values()
    )


def build_stock(tools: Toolchain, arch: str, source: Path) -> tuple[Path, float]:
    """The jobs of the compilation are Clang's own, and the link adds no checks."""
    runtime = tools.folder / f"runtime-{arch}.o"
    if not runtime.exists():
        tools.offload(arch, runtime.name, "-c", INPUTS / "StockRuntime.c")
    libraries = tools.tools.parent / "lib/omptarget-asan/amdgcn/bitcode"
    flags = ["-fsanitize=address", "-fsanitize-address-gpu-runtime=stock"]
    flags += [f"--rocm-device-lib-path={libraries}"]
    for option in STOCK_OPTIONS:
        flags += ["-Xarch_device", f"-mllvm=-asan-{option}"]
    compiled, compiling = tools.offload(arch, "stock.o", *flags, "-c", source)
    link = ["-fsanitize=address", compiled, runtime]
    program, linking = tools.offload(arch, f"{source.stem}-{arch}-stock", *link)
    if b"__omptarget_asan_image" in program.read_bytes():
        sys.exit(f"{source.name} calls a hook that StockRuntime.c lacks, and got ours")
    return program, compiling + linking


def build(tools: Toolchain, arch: str, kernel: str, variant: str) -> tuple[Path, float]:
    if variant == "stock":
        return build_stock(tools, arch, KERNELS[kernel])
    flags = ["-fsanitize=address"] if variant == "ours" else []
    return tools.offload(arch, f"{kernel}-{arch}-{variant}", *flags, KERNELS[kernel])


def examine(tools: Toolchain, arch: str, program: Path, seconds: float) -> Measurement:
    counts = tools.statistics(arch, [program])
    return Measurement(
        counts["instructions"],
        counts["memory_ops"],
        counts["peak_device_bytes"],
        seconds,
        codeobject.read(program, arch),
    )


def measure(tools: Toolchain, archs: list[str], kernels: list[str]) -> Results:
    return {
        arch: {
            kernel: {
                variant: examine(tools, arch, *build(tools, arch, kernel, variant))
                for variant in ("plain", "ours", "stock")
            }
            for kernel in kernels
        }
        for arch in archs
    }


def measure_quickly(tools: Toolchain, archs: list[str], kernels: list[str]) -> Results:
    """Without stock or host ASan, and with one build for all architectures."""
    variants = {"plain": [], "ours": ["-Xarch_device", "-fsanitize=address"]}
    results: Results = {arch: {kernel: {} for kernel in kernels} for arch in archs}
    for kernel, variant in product(kernels, variants):
        arguments = [f"{kernel}-{variant}", *variants[variant], str(KERNELS[kernel])]
        built = tools.offload(",".join(archs), *arguments)
        for arch in archs:
            results[arch][kernel][variant] = examine(tools, arch, *built)
    return results
