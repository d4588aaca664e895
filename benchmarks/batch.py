"""`sheliak batch` on two workers beside the same batch on one. It needs two idle cores.

The time is the whole command's, from its start to the written report.

    python run.py bench batch [--matches 20] [--rounds 1]
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

LEAST = 1.7


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Of all its processes. If two workers take more than one, the cores slow each other."""
    table: bytes


def children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def batch(matches: int, workers: int, *options: str) -> Run:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "sheliak", "batch", "elimination", "--out", out, *options]
        began, cpu = time.perf_counter(), children_cpu()
        done = subprocess.run(
            [*command, "--matches", str(matches), "--workers", str(workers)],
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - began
        if done.returncode:
            sys.exit(done.stderr)
        return Run(seconds, children_cpu() - cpu, Path(out, "matches.csv").read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matches", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    batch(1, 1, "--seconds", "1")  # Fills the caches of kernels and navmeshes.
    overhead = batch(1, 1, "--seconds", "0").seconds
    ones, twos = [], []
    for _ in range(options.rounds):
        one, two = batch(options.matches, 1), batch(options.matches, 2)
        if one.table != two.table:
            sys.exit("The two batches' rows differ.")
        ones.append(one)
        twos.append(two)
    ratio = median(one.seconds / two.seconds for one, two in zip(ones, twos, strict=True))
    print(f"Python {platform.python_version()}, {platform.machine()}; median of {options.rounds}")
    print(f"Whole matches of Elimination   {options.matches}")
    print(f"Start-up alone, s              {overhead:.1f}")
    for label, runs in (("One worker, s", ones), ("Two workers, s", twos)):
        seconds, cpu = median(r.seconds for r in runs), median(r.cpu_seconds for r in runs)
        print(f"{label:31}{seconds:.1f} ({cpu:.1f} of CPU)")
    print(f"Ratio                          {ratio:.2f}")
    if ratio < LEAST:
        sys.exit(f"Two workers are less than {LEAST} times as fast as one.")


if __name__ == "__main__":
    main()
