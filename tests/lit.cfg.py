"""The lit suite. `config` and `lit_config` are supplied by lit."""

import os
import shlex
import sys

support = os.path.join(os.path.dirname(__file__), "support")
sys.path.append(support)
from matrix import MatrixTest  # noqa: E402

config.name = "omptarget-asan"
config.test_format = MatrixTest()
config.test_source_root = os.path.dirname(__file__)
config.suffixes = [".c", ".cpp", ".hip", ".ll", ".s", ".test"]
config.excludes = ["Inputs", "benchmarks"]

config.environment["PATH"] = os.pathsep.join(
    [config.llvm_bin_dir, config.environment["PATH"]]
)


def tool(folder, name):
    return shlex.quote(os.path.join(folder, name))


passes = tool(config.project_lib_dir, "passes.so")
hooks = tool(config.project_lib_dir, "devicertl.bc")
offload = f"-g -fopenmp --offload-arch=%arch %level -I{shlex.quote(support)}"

config.recursiveExpansionLimit = 4
config.substitutions += [
    # These three build the test's own file into %t, for one cell of its matrix.
    ("%build_plain", f"%compiler {offload} %s -o %t"),
    ("%build_device_only", "%build_plain -Xarch_device -fsanitize=address"),
    ("%build(?!_)", "%build_plain -fsanitize=address"),
    ("%run", "%amdgpu-sim -- %t"),
    # Runs a command that must end with the exit status of a report.
    ("%fails", "%expect_status 1"),
    ("%expect_status", tool(support, "expect-status")),
    ("%on_terminal", f"%python {tool(support, 'on_terminal.py')}"),
    ("%python", shlex.quote(sys.executable)),
    ("%docs", tool(config.project_source_dir, "docs")),
    ("%examples", tool(config.project_source_dir, "examples")),
    ("%project_lib", shlex.quote(config.project_lib_dir)),
    ("%clangxx", tool(config.project_bin_dir, "clang++")),
    ("%clang", tool(config.project_bin_dir, "clang")),
    ("%stock_clang", tool(config.llvm_bin_dir, "clang")),
    ("%llvm_lib", shlex.quote(config.llvm_lib_dir)),
    ("%device_libs", shlex.quote(config.device_libs_dir)),
    ("%amdgpu-sim", tool(config.project_bin_dir, "amdgpu-sim")),
    ("%opt", f"opt -load-pass-plugin={passes} -omptarget-asan-hooks={hooks}"),
]
