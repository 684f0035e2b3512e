"""With lit's parameter `gpu`, tests run on the machine's GPUs."""

import os
import subprocess


def use_if_asked(config, lit_config):
    """Returns the architecture of the GPUs, or None for the simulator."""
    if not lit_config.params.get("gpu"):
        config.available_features |= {"simulator", "two-gpus"}
        return None

    # The last lets this mode be rehearsed under amdgpu-sim.
    for name, value in os.environ.items():
        if name.startswith(("HSA_", "ROCM_", "ROCR_", "AMDGPU_SIM_")):
            config.environment[name] = value
    # amdgpu-arch does not look for ROCm.
    rocm = os.path.join(os.environ.get("ROCM_PATH", "/opt/rocm"), "lib")
    folders = filter(None, [config.environment.get("LD_LIBRARY_PATH"), rocm])
    query = subprocess.run(
        [os.path.join(config.llvm_bin_dir, "amdgpu-arch")],
        env={**config.environment, "LD_LIBRARY_PATH": ":".join(folders)},
        capture_output=True,
        text=True,
    )
    archs = [name.split(":")[0] for name in query.stdout.split()]
    if not archs:
        lit_config.fatal(f"amdgpu-arch finds no AMD GPU. {query.stderr}")
    if len(set(archs)) > 1:
        lit_config.fatal(
            f"the GPUs differ ({', '.join(archs)}); "
            "choose one kind with ROCR_VISIBLE_DEVICES"
        )

    if len(archs) > 1:
        config.available_features.add("two-gpus")
    # Some tests fill the GPU's memory, or leave a kernel running.
    lit_config.parallelism_groups["gpu"] = 1
    config.parallelism_group = "gpu"
    return archs[0]
