"""LLVM's own offload tests. `config` and `lit_config` are supplied by lit."""

import os
import sys

config.test_source_root = os.path.dirname(__file__)
sys.path.append(config.test_source_root)
sys.path.append(os.path.join(config.test_source_root, os.pardir, "support"))
import gpus  # noqa: E402
from offload_suite import OffloadSuite  # noqa: E402

config.name = "llvm-offload"

config.environment["PATH"] = os.pathsep.join(
    [config.llvm_bin_dir, config.environment["PATH"]]
)
# Some tests ask the host for more teams than a small machine has cores.
config.environment["KMP_TEAMS_THREAD_LIMIT"] = "64"

# Those of any AMD GPU, and of our build of libomptarget.
config.available_features = {"amdgcn-amd-amdhsa", "amdgpu", "clang", "gpu", "ompt"}
if config.has_fortran:
    config.available_features.add("flang")

config.test_format = OffloadSuite(
    gpus.use_if_asked(config, lit_config), gpus.simulator_options(lit_config)
)
