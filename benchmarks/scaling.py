"""What twice the bots cost: Elimination with 40 and with 80, on maps of equal density.

Each map is a yard of like plots, one for each bot, with Observatory's ground and pickups a head.
The two matches take turns, so that both meet the same machine. It exits with 1 if the larger costs
more than 2.5 times the smaller.

    python benchmarks/scaling.py [--rounds 3] [--seconds 40]
"""

import argparse
import platform
import sys
import tempfile
import time
from itertools import cycle, product
from pathlib import Path
from statistics import median
from typing import NamedTuple

from sheliak import Match

MOST = 2.5
PLOTS = {40: (5, 8), 80: (8, 10)}
"""Columns and rows, for each number of bots."""
SIDE = 18.0
"""Of a plot, in metres."""
COVER = (
    ((-4.0, -5.0), (9.0, 0.6, 3.0)),
    ((5.0, 3.0), (0.6, 9.0, 3.0)),
    ((-4.0, 4.0), (3.8, 2.2, 2.3)),
    ((4.0, -6.0), (1.4, 1.4, 1.1)),
)
STARTS = ((-7.0, -1.0), (1.0, 7.0))
PICKUPS = ("health_pickup", "rifle_pickup", "health_pickup", "shotgun_pickup")
WARM_UP = 15.0
"""Simulated seconds, by which the fighting has begun."""


class Cost(NamedTuple):
    tick_us: float
    shots: float
    """For each bot in a minute, to show that both matches are as busy."""


def yard(columns: int, rows: int) -> str:
    """A map's text."""
    width, depth = columns * SIDE, rows * SIDE
    boxes = [((0.0, 0.0, -1.0), (width, depth, 1.0))]
    for side in (-0.5, 0.5):
        boxes.append(((side * width, 0.0, 0.0), (1.0, depth, 14.0)))
        boxes.append(((0.0, side * depth, 0.0), (width, 1.0, 14.0)))
    starts, actors = [], []
    for (column, row), pickup in zip(product(range(columns), range(rows)), cycle(PICKUPS)):
        x, y = (column + 0.5) * SIDE - width / 2, (row + 0.5) * SIDE - depth / 2
        boxes += [((x + dx, y + dy, 0.0), size) for (dx, dy), size in COVER]
        starts += [f"{{ position = {[x + dx, y + dy, 0.0]} }}" for dx, dy in STARTS]
        actors.append(f'{{ template = "{pickup}", position = {[x, y, 0.0]} }}')
    brushes = [
        f'{{ position = {list(at)}, size = {list(size)}, material = "stone" }}'
        for at, size in boxes
    ]
    lists = {"starts": starts, "actors": actors, "brushes": brushes}
    text = "".join(f"{name} = [{', '.join(items)}]\n" for name, items in lists.items())
    return text + '[materials.stone]\ncolour = "#999999"\n'


def write_feature(folder: Path) -> None:
    (folder / "maps").mkdir(parents=True)
    (folder / "feature.toml").write_text('format = 1\nname = "yards"\ndependencies = ["shooter"]\n')
    (folder / "experiences").mkdir()
    for bots, plots in PLOTS.items():
        (folder / "maps" / f"yard_{bots}.toml").write_text(yard(*plots))
        (folder / "experiences" / f"yard_{bots}.toml").write_text(
            f'extends = "elimination"\nmap = "yard_{bots}"\n'
            "[rules.EliminationScoring]\ntarget = 10000\n"
        )


def measure(content: Path, seed: int, seconds: int) -> dict[int, Cost]:
    matches = {n: Match(f"yard_{n}", content=content, seed=seed, bots=n) for n in PLOTS}
    spent, shots = dict.fromkeys(PLOTS, 0.0), {bots: [] for bots in PLOTS}
    for bots, match in matches.items():
        match.run(WARM_UP)
        match.listen("Weapon.Fired", lambda _, fired=shots[bots]: fired.append(None))
    for _, (bots, match) in product(range(seconds), matches.items()):
        began = time.process_time()
        match.run(1.0)
        spent[bots] += time.process_time() - began
    costs = {}
    for bots, match in matches.items():
        if match.finished:
            sys.exit("A match ended while it was being timed; give fewer seconds.")
        tick_us = 1e6 * spent[bots] / (seconds * match.tick_rate)
        costs[bots] = Cost(tick_us, 60 * len(shots[bots]) / (bots * seconds))
        match.close()
    return costs


def spread(values: list[float], digits: int) -> str:
    return f"{median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=40)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_feature(content := Path(scratch, "yards"))
        rounds = [measure(content, seed + 1, options.seconds) for seed in range(options.rounds)]
    print(f"Python {platform.python_version()}, {platform.machine()}")
    print(f"Median (range) of {len(rounds)} rounds of {options.seconds} s")
    for bots in PLOTS:
        print(f"{bots} bots, microseconds a tick  {spread([r[bots].tick_us for r in rounds], 0)}")
        print(f"  shots a bot a minute        {spread([r[bots].shots for r in rounds], 0)}")
    ratios = [costs[80].tick_us / costs[40].tick_us for costs in rounds]
    print(f"Ratio                         {spread(ratios, 2)}")
    if median(ratios) > MOST:
        sys.exit(f"Twice the bots cost more than {MOST} times as much.")


if __name__ == "__main__":
    main()
