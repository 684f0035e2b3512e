"""Usage: flat_cost.py SIMULATOR PROGRAM

Runs malloc-cost.c at several sizes, and compares its memory operations a wave.
"""

import json
import subprocess
import sys

WAVE = 64
SHAPES = [(1, 64), (1, 256), (1, 1024), (16, 256)]


def cost(simulator, program, teams, threads, memory):
    stats = program + ".json"
    run = [simulator, "--threads", "1", "--stats", stats, program]
    subprocess.run([*run, str(teams), str(threads), memory], check=True)
    with open(stats) as file:
        kernels = json.load(file)["kernels"]
    (kernel,) = [k for k in kernels if "_allocate_" in k["name"]]
    return kernel["memory_ops"] / (teams * threads / WAVE)


is_flat = True
for memory in ("new", "reused"):
    costs = [cost(*sys.argv[1:], *shape, memory) for shape in SHAPES]
    print(memory, dict(zip(SHAPES, costs)))
    is_flat &= max(costs) <= 1.1 * costs[0]
sys.exit(not is_flat)
