"""With lit's parameter `gpu`, tests run on the machine's GPUs. With `rocm`, they run
on the simulator beneath that installation's HSA runtime."""

import ctypes
import os
import subprocess
import sys

XNACK_ARCHITECTURES = ["gfx90a", "gfx942", "gfx950"]


def simulator_options(lit_config):
    """Returns the options of amdgpu-sim that choose its front end."""
    rocm = lit_config.params.get("rocm")
    return [f"--rocm={os.path.abspath(rocm)}"] if rocm else []


def use_if_asked(config, lit_config):
    """Returns the architecture of the GPUs, or None for the simulator."""
    if not lit_config.params.get("gpu"):
        config.available_features |= {"simulator", "two-gpus", "xnack"}
        if not simulator_options(lit_config):
            config.available_features.add("stand-in")
        return None
    if simulator_options(lit_config):
        lit_config.fatal("the parameters gpu and rocm exclude each other")

    # The last lets this mode be rehearsed under amdgpu-sim.
    for name, value in os.environ.items():
        if name.startswith(("HSA_", "ROCM_", "ROCR_", "AMDGPU_SIM_")):
            config.environment[name] = value
    rocm = os.path.join(os.environ.get("ROCM_PATH", "/opt/rocm"), "lib")
    folders = filter(None, [config.environment.get("LD_LIBRARY_PATH"), rocm])
    query = subprocess.run(
        [sys.executable, __file__],
        env={**config.environment, "LD_LIBRARY_PATH": ":".join(folders)},
        capture_output=True,
        text=True,
    )
    archs = query.stdout.split()
    if not archs:
        lit_config.fatal(f"the HSA runtime finds no AMD GPU. {query.stderr}")
    if len(set(archs)) > 1:
        lit_config.fatal(
            f"the GPUs differ ({', '.join(archs)}); "
            "choose one kind with ROCR_VISIBLE_DEVICES"
        )

    if len(archs) > 1:
        config.available_features.add("two-gpus")
    if archs[0] in XNACK_ARCHITECTURES:
        config.available_features.add("xnack")
    # Some tests fill the GPU's memory, or leave a kernel running.
    lit_config.parallelism_groups["gpu"] = 1
    config.parallelism_group = "gpu"
    return archs[0]


def print_gpus():
    """As amdgpu-arch does up to LLVM 19. Later ones do not ask the HSA runtime."""
    hsa = ctypes.CDLL("libhsa-runtime64.so")

    @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_uint64, ctypes.c_void_p)
    def visit(agent, _):
        name = ctypes.create_string_buffer(64)
        hsa.hsa_agent_get_info(ctypes.c_uint64(agent), 0, name)  # HSA_AGENT_INFO_NAME
        if name.value.startswith(b"gfx"):
            print(name.value.decode())
        return 0

    if hsa.hsa_init() == 0:
        hsa.hsa_iterate_agents(visit, None)
        hsa.hsa_shut_down()


if __name__ == "__main__":
    print_gpus()
