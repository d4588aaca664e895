"""The interaction search on real capture: pruned beside exhaustive, and small crowds beside large.

The databases are the CMU handshake and salsa pairs, with mirrored and speed-scaled takes. A crowd
walks between random goals, offers both on every tick, and plays what it finds. Times are CPU time
on one thread.

    python run.py bench islands [--ticks 300]
"""

import argparse
import gc
import os
import random
import time
from dataclasses import replace
from math import sqrt
from pathlib import Path

from sheliak.core import Scene, TickStage, Vec3, angles_of
from sheliak.motion.importing import read_motion
from sheliak.motion.interactions import (
    Availability,
    InteractionDatabase,
    Interactions,
    Participant,
    Take,
)

DATA = Path(os.environ.get("SHELIAK_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
PAIRS = DATA / "motion" / "cmu" / "pairs"
SALSA = [f"salsa_{number:02}" for number in (2, 3, 5, 7, 12, 14)]
SPEEDS = (0.8, 0.9, 1.0, 1.1, 1.2)
RADIUS = 3.0
# Square metres for each character: close enough to be one island, and an ordinary crowd.
PACKED, ROOMY = 2.0, 16.0
ISLAND = 32
SETTLING_TICKS = 90


def read_takes(name: str, stems: list[str], last_entry: float) -> list[Take]:
    files = [read_motion(PAIRS / f"{stem}.bvh") for stem in stems]
    clips, skeletons = [file.clip().clip() for file in files], [file.skeleton for file in files]
    return [
        Take(
            f"{name} at {speed}",
            [replace(clip, seconds=clip.seconds / speed) for clip in clips],
            skeletons,
            entry=(0.0, last_entry / speed),
        )
        for speed in SPEEDS
    ]


def read_databases() -> list[InteractionDatabase]:
    handshakes = read_takes("handshake", ["18_01", "19_01"], 0.55)
    dances = [take for name in SALSA for take in read_takes(name, [f"{name}_a", f"{name}_b"], 4.5)]
    return [
        InteractionDatabase(name, ("first", "second"), takes, mirror=True, entry_rate=240)
        for name, takes in (("handshake", handshakes), ("salsa", dances))
    ]


class Crowd:
    """Walks about a square. The walking is timed apart, and is no part of any figure."""

    def __init__(self, databases: list[InteractionDatabase], count: int, room: float) -> None:
        self.scene = Scene()
        self.system = Interactions(self.scene)
        self.random = random.Random(count)
        self.side = sqrt(count * room)
        self.members = [Participant(carried=True) for _ in range(count)]
        self.goals = [self.somewhere() for _ in range(count)]
        self.speeds = [self.random.uniform(0.7, 1.5) for _ in range(count)]
        for member in self.members:
            self.scene.spawn(member, position=self.somewhere())
            member.velocity, member.phase = Vec3(), self.random.random()
            member.wanted = [Availability(database, radius=RADIUS) for database in databases]
        self.scene.ticker.add(TickStage.MOVEMENT, self.walk)
        self.walking = 0.0
        self.started = 0
        self.scene.messages.listen("Interaction.Started", self.count_start)

    def somewhere(self) -> Vec3:
        return Vec3(self.random.uniform(0, self.side), self.random.uniform(0, self.side))

    def count_start(self, message) -> None:
        self.started += message.role == "first"

    def walk(self, dt: float) -> None:
        began = time.process_time()
        for n, member in enumerate(self.members):
            actor = member.actor
            if (result := member.result) is not None:
                member.velocity = (result.next_position - result.position) * (1 / dt)
                continue
            if (self.goals[n] - actor.position).length < 0.5:
                self.goals[n] = self.somewhere()
            member.desired_velocity = (self.goals[n] - actor.position).unit() * self.speeds[n]
            member.velocity = member.velocity.lerp(member.desired_velocity, 4 * dt)
            member.phase = (member.phase + member.velocity.length * dt / 1.3) % 1.0
            actor.position += member.velocity * dt
            actor.yaw = angles_of(member.velocity)[0]
        self.walking += time.process_time() - began

    def run(self, ticks: int) -> float:
        """Returns the seconds that interactions took."""
        self.walking, began = 0.0, time.process_time()
        for _ in range(ticks):
            self.scene.step()
        return time.process_time() - began - self.walking

    def answers(self) -> list:
        return [member.result for member in self.members]


def compare_searches(databases: list[InteractionDatabase], ticks: int) -> None:
    """Two crowds live the same ticks, one for each search."""
    crowds = [Crowd(databases, ISLAND, PACKED) for _ in range(2)]
    crowds[1].system.exhaustive = True
    samples: dict[str, list[list[float]]] = {"all 32 free": [], "as they play": []}
    for tick in range(ticks):
        whole = [len(island) for island in crowds[0].system.islands] == [ISLAND]
        free = not crowds[0].system.running and tick % 30 == 21
        seconds = [crowd.run(1) for crowd in crowds]
        if crowds[0].answers() != crowds[1].answers():
            raise SystemExit(f"the searches disagree on tick {tick}")
        if whole and crowds[0].system.running:
            samples["all 32 free" if free else "as they play"].append(seconds)
        if tick % 30 in (0, 19):
            # Everyone walks for a while, and then all ask at once: the hardest tick.
            for member in (member for crowd in crowds for member in crowd.members):
                member.leave()
                if tick % 30:
                    member.wanted = [Availability(one, radius=RADIUS) for one in databases]
    print(f"One island of {ISLAND}, the whole tick; the same answers on all {ticks} ticks:")
    for name, pairs in samples.items():
        if pairs:
            pruned, exhaustive = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
            print(
                f"  {name} ({len(pairs)} ticks): pruned {pruned * 1e3:.2f} ms, "
                f"exhaustive {exhaustive * 1e3:.1f} ms, "
                f"{exhaustive / pruned:.0f}x (goal: 10x or more)"
            )


def compare_crowds(databases: list[InteractionDatabase], ticks: int, room: float) -> None:
    """The crowds take turns, so that both meet the same machine."""
    gc.collect()  # The crowds of earlier comparisons are no part of this one.
    crowds = [Crowd(databases, count, room) for count in (100, 1000)]
    for crowd in crowds:
        crowd.run(SETTLING_TICKS)
        crowd.started = 0
    turns = [[crowd.run(30) for crowd in crowds] for _ in range(max(ticks // 30, 1))]
    print(f"One character to {room:g} square metres:")
    costs = []
    for crowd, seconds in zip(crowds, zip(*turns, strict=True), strict=True):
        each, islands = sum(seconds) / (30 * len(turns)), crowd.system.islands
        costs.append(each / len(crowd.members))
        print(
            f"  {len(crowd.members):>5,}: {each * 1e3:.2f} ms a tick, "
            f"{costs[-1] * 1e6:.1f} µs each; "
            f"{len(islands)} islands of up to {max(map(len, islands))}, "
            f"{crowd.started * 60 / len(turns):,.0f} started a minute"
        )
    print(f"  each of 1,000 costs {costs[1] / costs[0]:.2f}x each of 100 (goal: 1.5x or less)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--ticks", type=int, default=300)
    ticks = parser.parse_args().ticks
    if not PAIRS.is_dir():
        raise SystemExit(f"{PAIRS} is third-party data; set SHELIAK_TEST_DATA to its folder")
    databases = read_databases()
    sizes = ", ".join(f"{one.name} {one.entry_count:,}" for one in databases)
    print(f"{sum(one.entry_count for one in databases):,} entry frames ({sizes})")
    compare_searches(databases, ticks)
    for room in (ROOMY, ROOMY / 4):
        compare_crowds(databases, ticks, room)


if __name__ == "__main__":
    main()
