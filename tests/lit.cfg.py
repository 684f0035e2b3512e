"""The lit suite. `config` and `lit_config` are supplied by lit."""

import os
import shlex
import sys

support = os.path.join(os.path.dirname(__file__), "support")
sys.path.append(support)
import gpus  # noqa: E402
from linking import stock_flags  # noqa: E402
from matrix import MatrixTest  # noqa: E402

# lit does not quote %s and %t.
for path in (config.project_source_dir, config.project_binary_dir):
    if " " in path:
        lit_config.fatal(f"lit cannot run tests from '{path}', which has a space")

config.name = "omptarget-asan"
config.test_source_root = os.path.dirname(__file__)
config.suffixes = [".c", ".cpp", ".F90", ".hip", ".ll", ".s", ".test"]
config.excludes = ["Inputs", "benchmarks"]

config.environment["PATH"] = os.pathsep.join(
    [config.llvm_bin_dir, config.environment["PATH"]]
)
# Open MPI stays on this machine, whoever runs it and however few cores it has.
config.environment.update(
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_plm="isolated",
    OMPI_MCA_pml="ob1",
    OMPI_MCA_btl="self,vader",
    OMPI_MCA_oob_tcp_if_include="lo",
)

config.available_features.add(f"llvm-{config.llvm_version}")
if config.has_fortran:
    config.available_features.add("flang")
gpu = gpus.use_if_asked(config, lit_config)
config.test_format = MatrixTest(gpu)


def tool(folder, name):
    return shlex.quote(os.path.join(folder, name))


passes = tool(config.project_lib_dir, "passes.so")
hooks = tool(config.project_lib_dir, "devicertl.bc")
front_end = shlex.join(gpus.simulator_options(lit_config))
simulator = tool(config.project_bin_dir, "amdgpu-sim")
hsa_runtime = tool(config.project_lib_dir, "simulator/libhsa-runtime64.so")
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
    ("%inputs", "%S/Inputs"),
    ("%docs", tool(config.project_source_dir, "docs")),
    ("%examples", tool(config.project_source_dir, "examples")),
    ("%project_build", shlex.quote(config.project_binary_dir)),
    ("%project_source", shlex.quote(config.project_source_dir)),
    ("%project_lib", shlex.quote(config.project_lib_dir)),
    ("%clangxx", tool(config.project_bin_dir, "clang++")),
    ("%clang", tool(config.project_bin_dir, "clang")),
    ("%flang", tool(config.project_bin_dir, "flang")),
    ("%stock_clang", f"{tool(config.llvm_bin_dir, 'clang')} {stock_flags(config)}"),
    ("%llvm_version", str(config.llvm_version)),
    ("%llvm_bin", shlex.quote(config.llvm_bin_dir)),
    ("%llvm_lib", shlex.quote(config.llvm_lib_dir)),
    ("%device_libs", shlex.quote(config.device_libs_dir)),
    ("%amdgpu-sim", tool(support, "on-gpu") if gpu else f"{simulator} {front_end}"),
    ("%front_end", front_end),
    # Only to link with: a program runs with the HSA runtime that it finds.
    ("%hsa", f"-idirafter {shlex.quote(config.hsa_include_dir)} {hsa_runtime}"),
    ("%opt", f"opt -load-pass-plugin={passes} -omptarget-asan-hooks={hooks}"),
]

# The prefix of AMD's own HSA runtime, and perhaps of its HIP runtime.
if rocr := lit_config.params.get("rocm") or lit_config.params.get("rocr"):
    rocr = os.path.abspath(rocr)
    if os.path.exists(os.path.join(rocr, "lib", "libamdhip64.so")):
        config.available_features.add("hip")
    config.available_features.add("rocr")
    config.substitutions.append(("%rocr", shlex.quote(rocr)))
