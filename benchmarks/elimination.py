"""8-bot Elimination beside ViZDoom's 8-player deathmatch, in simulated seconds per CPU-second.

Each round runs one whole match and one ViZDoom sample, so that both meet the same machine. It also
measures a headless match's start-up and peak memory, in a process of its own. It exits with 1 if
the ratio is under 0.4.

    python run.py bench [--rounds 5]
"""

import argparse
import contextlib
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from statistics import median

import vizdoom_rate

VIZDOOM_TICS = 7000
LEAST_RATIO = 0.4


def sim(*arguments: str) -> tuple[dict, float, float]:
    """Runs `sheliak sim`: its summary, its wall seconds, and its peak memory in MB."""
    command = [sys.executable, "-m", "sheliak", "sim", "elimination", "--bots", "8", "--json"]
    began = time.perf_counter()
    with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE) as process:
        summary = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    units_per_mb = 2**20 if sys.platform == "darwin" else 2**10
    return summary, time.perf_counter() - began, usage.ru_maxrss / units_per_mb


def spread(values: list[float], digits: int) -> str:
    return f"{median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    sim("--seconds", "1")  # Fills the caches of kernels and navmeshes.
    ours, theirs, ticks, starts, memory = [], [], [], [], []
    # ViZDoom writes its settings into the working directory.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for seed in range(1, rounds + 1):
            summary, _, peak = sim("--seed", str(seed))
            ours.append(summary["sim_seconds"] / summary["cpu_seconds"])
            ticks.append(1e6 * summary["cpu_seconds"] / summary["ticks"])
            memory.append(peak)
            starts.append(sim("--seconds", "0.01")[1])
            theirs.append(vizdoom_rate.measure("raw_skip1", VIZDOOM_TICS, seed)["sim_s_per_cpu_s"])
    ratios = [mine / peer for mine, peer in zip(ours, theirs, strict=True)]
    print(f"Python {platform.python_version()}, {platform.machine()}; median (range) of {rounds}")
    print(f"Sheliak, simulated s per CPU-s    {spread(ours, 1)}")
    print(f"ViZDoom, simulated s per CPU-s    {spread(theirs, 1)}")
    print(f"Ratio                             {spread(ratios, 2)}")
    print(f"Microseconds a tick               {spread(ticks, 0)}")
    print(f"Start to first tick and exit, s   {spread(starts, 2)}")
    print(f"Peak memory of a whole match, MB  {spread(memory, 0)}")
    if median(ratios) < LEAST_RATIO:
        sys.exit(f"Short of {LEAST_RATIO} times ViZDoom's rate.")


if __name__ == "__main__":
    main()
