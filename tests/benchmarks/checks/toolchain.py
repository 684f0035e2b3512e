"""Builds programs with a build folder's driver, and runs them on its simulator."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from typing import Any, Sequence

HERE = Path(__file__).resolve().parent
INPUTS = HERE / "Inputs"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Toolchain:
    def __init__(self, tools: Path, folder: Path) -> None:
        self.tools = tools
        self.folder = folder
        # The build folder has links to some of its LLVM's tools.
        self.readelf = (tools / "llvm-nm").resolve().with_name("llvm-readelf")
        # What the last run wrote to stderr.
        self.messages = ""

    def clang(self, output: str, *arguments: object) -> tuple[Path, float]:
        """The file that it makes, and the CPU seconds that this took."""
        start = children_seconds()
        is_fortran = any(str(argument).endswith(".F90") for argument in arguments)
        driver = self.tools / ("flang" if is_fortran else "clang")
        command = [driver, "-O2", *arguments, "-o", self.folder / output]
        subprocess.run(list(map(str, command)), check=True)
        return self.folder / output, children_seconds() - start

    def offload(self, arch: str, output: str, *arguments: object) -> tuple[Path, float]:
        return self.clang(output, "-fopenmp", f"--offload-arch={arch}", *arguments)

    def run(self, command: Sequence[object], *options: str, **settings: str) -> str:
        """The output of a program that must succeed."""
        # One thread makes the order of waves, and so every count, repeatable.
        simulator = [self.tools / "amdgpu-sim", "--threads=1", *options, "--"]
        inherited = {k: v for k, v in os.environ.items() if "LIBOMPTARGET" not in k}
        # The programs leave their buffers for the system to free.
        environment = inherited | {"ASAN_OPTIONS": "detect_leaks=0"} | settings
        arguments = list(map(str, [*simulator, *command]))
        ran = subprocess.run(arguments, env=environment, text=True, capture_output=True)
        self.messages = ran.stderr
        if ran.returncode:
            sys.exit(f"{arguments} failed:\n{ran.stderr}")
        return ran.stdout

    def statistics(
        self, arch: str, command: Sequence[object], *options: str, **settings: str
    ) -> Any:
        options += (f"--arch={arch}", "--stats=/dev/stdout")
        return json.loads(self.run(command, *options, **settings))
