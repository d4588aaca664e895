"""Plaza with 100 characters on one thread: its speed, and the interactions that they start.

It exits with 1 if a round is under 5 times real time, starts under 50 a minute, or none of three.

    python benchmarks/plaza.py [--rounds 3] [--seconds 60] [--bots 100]
"""

import argparse
import platform
import sys
import time
from collections import Counter
from statistics import median
from typing import NamedTuple

from sheliak import Match


class Round(NamedTuple):
    speed: float
    """Simulated seconds per CPU-second."""
    tick_ms: float
    a_minute: float
    of_three: float
    finished: float
    """The share of those that ended which were seen through."""


def measure(seed: int, seconds: float, bots: int) -> Round:
    with Match("plaza", seed=seed, bots=bots) as match:
        sizes: Counter[int] = Counter()
        reasons: dict[int, str] = {}
        match.listen("Interaction.Started", lambda m: sizes.update([m.interaction]))
        match.listen("Interaction.Ended", lambda m: reasons.setdefault(m.interaction, m.reason))
        began = time.process_time()
        match.run(seconds)
        spent, minutes = time.process_time() - began, match.time / 60
        return Round(
            match.time / spent,
            1000 * spent / match.tick,
            len(sizes) / minutes,
            sum(size == 3 for size in sizes.values()) / minutes,
            sum(reason == "finished" for reason in reasons.values()) / max(len(reasons), 1),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=60.0)
    parser.add_argument("--bots", type=int, default=100)
    options = parser.parse_args()
    measure(0, 10.0, options.bots)  # Loads the kernels and the databases.
    rounds = [measure(seed + 1, options.seconds, options.bots) for seed in range(options.rounds)]
    print(f"Python {platform.python_version()}, {platform.machine()}; {options.bots} characters")
    print(f"Median (range) of {len(rounds)} rounds of {options.seconds:g} s")
    titles = (
        ("Times real time", ".1f"),
        ("Milliseconds a tick", ".2f"),
        ("Interactions a minute", ".0f"),
        ("  of three characters", ".0f"),
        ("Played to the end", ".0%"),
    )
    for (title, form), values in zip(titles, zip(*rounds, strict=True), strict=True):
        print(f"{title:24}{median(values):{form}} ({min(values):{form}} to {max(values):{form}})")
    if not all(one.speed >= 5 and one.a_minute >= 50 and one.of_three for one in rounds):
        sys.exit("Short of 5 times real time with 50 interactions a minute, some of three.")


if __name__ == "__main__":
    main()
