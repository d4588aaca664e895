"""`sheliak batch` on two workers beside the same batch on one. It needs two idle cores.

The time is the whole command's, from its start to the written report.

    python run.py bench batch [--matches 20] [--rounds 1]
"""

import argparse
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median


def batch(matches: int, workers: int, *options: str) -> tuple[float, bytes]:
    """Its seconds, and its table."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "sheliak", "batch", "elimination", "--out", out, *options]
        began = time.perf_counter()
        done = subprocess.run(
            [*command, "--matches", str(matches), "--workers", str(workers)],
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - began
        if done.returncode:
            sys.exit(done.stderr)
        return seconds, Path(out, "matches.csv").read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matches", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    batch(1, 1, "--seconds", "1")  # Fills the caches of kernels and navmeshes.
    overhead = batch(1, 1, "--seconds", "0")[0]
    ones, twos = [], []
    for _ in range(options.rounds):
        (one, table), (two, other) = batch(options.matches, 1), batch(options.matches, 2)
        if table != other:
            sys.exit("The two batches' rows differ.")
        ones.append(one)
        twos.append(two)
    ratio = median(one / two for one, two in zip(ones, twos, strict=True))
    print(f"Python {platform.python_version()}, {platform.machine()}; median of {options.rounds}")
    print(f"Whole matches of Elimination   {options.matches}")
    print(f"Start-up alone, s              {overhead:.1f}")
    print(f"One worker, s                  {median(ones):.1f}")
    print(f"Two workers, s                 {median(twos):.1f}")
    print(f"Ratio (the aim is 1.7)         {ratio:.2f}")


if __name__ == "__main__":
    main()
