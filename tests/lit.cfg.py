"""The lit suite. `config` and `lit_config` are supplied by lit."""

import os

import lit.formats

config.name = "omptarget-asan"
config.test_format = lit.formats.ShTest()
config.test_source_root = os.path.dirname(__file__)
config.suffixes = [".c", ".cpp", ".ll", ".s", ".test"]
config.excludes = ["Inputs"]

config.environment["PATH"] = os.pathsep.join(
    [config.llvm_bin_dir, config.environment["PATH"]]
)

config.substitutions += [
    ("%clangxx", f"{config.project_bin_dir}/clang++"),
    ("%clang", f"{config.project_bin_dir}/clang"),
    ("%stock_clang", f"{config.llvm_bin_dir}/clang"),
    ("%device_libs", config.device_libs_dir),
    ("%amdgpu-sim", f"{config.project_bin_dir}/amdgpu-sim"),
]
