"""Measures each kernel: plain, with our checks, and with LLVM's stock ones."""

import os
import shutil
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
FORTRAN_KERNELS = {path.stem: path for path in sorted((HERE / "kernels").glob("*.F90"))}
# What costs real applications most.
PATTERNS = {path.stem: path for path in sorted((HERE / "patterns").iterdir())}
SOURCES = KERNELS | PATTERNS | FORTRAN_KERNELS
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
# Bytes of code, by architecture and variant.
Sizes = dict[str, dict[str, int]]
Metric = Callable[[Measurement], float]

METRICS: dict[str, Metric] = {
    "instructions": lambda m: m.instructions,
    "memory_ops": lambda m: m.memory_ops,
    "vgprs": lambda m: m.code.vgprs,
    "code_size": lambda m: m.code.code_bytes,
    "own_code": lambda m: m.code.code_bytes - m.code.hook_bytes,
    "file_size": lambda m: m.code.file_bytes,
    "build_time": lambda m: m.build_seconds,
}


def ratio(variants: Variants, metric: str, variant: str = "ours") -> float:
    return METRICS[metric](variants[variant]) / METRICS[metric](variants["plain"])


def mean(kernels: dict[str, Variants], metric: str, variant: str = "ours") -> float:
    return statistics.geometric_mean(
        ratio(variants, metric, variant) for variants in kernels.values()
    )


def libraries_without_asan(tools: Toolchain) -> Path:
    """ROCm's ASan library needs hostcall, and would be linked whole."""
    folder = tools.folder / "bitcode"
    if not folder.exists():
        ours = tools.tools.parent / "lib/omptarget-asan/amdgcn/bitcode"
        shutil.copytree(ours, folder)
        empty = ["-x", "c", "-c", "-emit-llvm", "-nogpulib", os.devnull]
        tools.clang("bitcode/asanrtl.bc", "--target=amdgcn-amd-amdhsa", *empty)
    return folder


def build_stock(tools: Toolchain, arch: str, source: Path) -> tuple[Path, float]:
    """The jobs of the compilation are Clang's own, and the link adds no checks."""
    runtime = tools.folder / f"runtime-{arch}.o"
    if not runtime.exists():
        tools.offload(arch, runtime.name, "-c", INPUTS / "StockRuntime.c")
    libraries = libraries_without_asan(tools)
    flags = ["-fsanitize=address", "-fsanitize-address-gpu-runtime=stock"]
    # Clang warns that it leaves a GPU without XNACK unchecked, and then checks it.
    flags += [f"--rocm-device-lib-path={libraries}", "-Wno-option-ignored"]
    for option in STOCK_OPTIONS:
        flags += ["-Xarch_device", f"-mllvm=-asan-{option}"]
    compiled, compiling = tools.offload(arch, "stock.o", *flags, "-c", source)
    link: list[object] = ["-fsanitize=address", compiled, runtime]
    # Its checks of LDS need hostcall too.
    link += ["-Wl,--offload-opt=-amdgpu-enable-sw-lower-lds=false"]
    program, linking = tools.offload(arch, f"{source.stem}-{arch}-stock", *link)
    if b"__omptarget_asan_image" in program.read_bytes():
        sys.exit(f"{source.name} calls a hook that StockRuntime.c lacks, and got ours")
    return program, compiling + linking


def build(tools: Toolchain, arch: str, kernel: str, variant: str) -> tuple[Path, float]:
    if variant == "stock":
        return build_stock(tools, arch, SOURCES[kernel])
    flags = ["-fsanitize=address"] if variant == "ours" else []
    return tools.offload(arch, f"{kernel}-{arch}-{variant}", *flags, SOURCES[kernel])


def examine(tools: Toolchain, arch: str, program: Path, seconds: float) -> Measurement:
    counts = tools.statistics(arch, [program])
    return Measurement(
        counts["instructions"],
        counts["memory_ops"],
        counts["peak_device_bytes"],
        seconds,
        codeobject.read(program, arch, tools.readelf),
    )


def measure(tools: Toolchain, archs: list[str], kernels: list[str]) -> Results:
    return {
        arch: {
            kernel: {
                variant: examine(tools, arch, *build(tools, arch, kernel, variant))
                for variant in ("plain", "ours", "stock")
                # Flang has no checks of its own.
                if variant != "stock" or kernel not in FORTRAN_KERNELS
            }
            for kernel in kernels
        }
        for arch in archs
    }


def compile_once(tools: Toolchain, archs: list[str], kernel: str, variant: str) -> Path:
    """An object file for all architectures, without host ASan."""
    name = f"{kernel}-{variant}-{'-'.join(archs)}.o"
    flags = ["-Xarch_device", "-fsanitize=address"] if variant == "ours" else []
    if not (tools.folder / name).exists():
        tools.offload(",".join(archs), name, *flags, "-c", SOURCES[kernel])
    return tools.folder / name


def measure_quickly(tools: Toolchain, archs: list[str], kernels: list[str]) -> Results:
    """Without stock or host ASan. Build time is that of the link alone."""
    results: Results = {arch: {kernel: {} for kernel in kernels} for arch in archs}
    for kernel, variant in product(kernels, ("plain", "ours")):
        compiled = compile_once(tools, archs, kernel, variant)
        built = tools.offload(",".join(archs), f"{kernel}-{variant}", compiled)
        for arch in archs:
            results[arch][kernel][variant] = examine(tools, arch, *built)
    return results


def measure_together(tools: Toolchain, archs: list[str]) -> Sizes:
    """The code size of one program that has every kernel, and so the hooks once."""
    sizes: Sizes = {arch: {} for arch in archs}
    for variant in ("plain", "ours"):
        objects = [compile_once(tools, archs, kernel, variant) for kernel in KERNELS]
        # Each has a main(), but the program is never run.
        link = ["-Wl,--allow-multiple-definition", *objects]
        program, _ = tools.offload(",".join(archs), f"together-{variant}", *link)
        for arch in archs:
            code = codeobject.read(program, arch, tools.readelf)
            sizes[arch][variant] = code.code_bytes
    return sizes
