"""Reads the facts of the AMDGPU code object that a program embeds."""

import re
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

# A 64-bit, little-endian ELF file for the HSA ABI.
MAGIC = b"\x7fELF\x02\x01\x01\x40"
# Of a SIMD: its VGPRs, the unit in which waves take them, and its most waves.
REGISTER_FILES = {"gfx90a": (512, 8, 8), "gfx1100": (1536, 24, 16)}
# Where a kernel's environment has its OMPTgtExecModeFlags.
MODE_OFFSET = 2
MODE_SPMD = 2


@dataclass
class CodeObject:
    """Where there are several kernels, these describe the most demanding."""

    code_bytes: int
    # Those of the sanitizer's own functions, which a program carries once.
    hook_bytes: int
    file_bytes: int
    vgprs: int
    # The waves that a SIMD has registers for.
    occupancy: int
    scratch_bytes: int
    has_dynamic_stack: bool
    is_spmd: bool


def occupancy(arch: str, vgprs: int, sgprs: int) -> int:
    total, unit, most = REGISTER_FILES[arch]
    if arch == "gfx90a" and sgprs > 100:
        most = 7
    return min(most, total // unit // max(1, -(-vgprs // unit)))


def read(program: Path, arch: str, readelf: Path) -> CodeObject:
    images = (MAGIC + rest for rest in program.read_bytes().split(MAGIC)[1:])
    image = next(each for each in images if f"amdhsa--{arch}".encode() in each)
    # The file ends with its section headers.
    table, entry_size, count = struct.unpack_from("<40xQ10xHH", image)
    image = image[: table + entry_size * count]
    extracted = program.with_name(f"{program.name}.{arch}.co")
    extracted.write_bytes(image)
    options = ["--notes", "--sections", "--symbols", "--wide"]
    text = subprocess.check_output([readelf, *options, extracted], text=True)

    def largest(key: str) -> int:
        return max(map(int, re.findall(rf"\.{key}: +(\d+)", text)))

    sections = {
        number: (name, *(int(value, 16) for value in values))
        for number, name, *values in re.findall(
            r"\[ *(\d+)\] (\S+) +PROGBITS +(\w+) (\w+) (\w+)", text
        )
    }
    modes = []
    for value, number in re.findall(r": (\w+) .* (\d+) \S+_kernel_environment", text):
        _, address, offset, _ = sections[number]
        modes.append(image[int(value, 16) - address + offset + MODE_OFFSET])

    hooks = re.findall(r"(\d+) FUNC .* (__(?:omptarget_)?asan_\w+)$", text, re.M)
    vgprs = largest("vgpr_count")
    return CodeObject(
        code_bytes=sum(s[3] for s in sections.values() if s[0] == ".text"),
        hook_bytes=sum({name: int(size) for size, name in hooks}.values()),
        file_bytes=len(image),
        vgprs=vgprs,
        occupancy=occupancy(arch, vgprs, largest("sgpr_count")),
        scratch_bytes=largest("private_segment_fixed_size"),
        has_dynamic_stack=bool(re.search(r"\.uses_dynamic_stack: +true", text)),
        is_spmd=bool(min(mode & MODE_SPMD for mode in modes)),
    )
