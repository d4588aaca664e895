"""The ninja game's guards: their tree against py_trees, its memory, and 500 guards against 50.

It exits with 1 if the tree costs over a tenth of its peer or over 2 KB an agent, or if a guard
among 500 costs over 1.5 times one among 50.

    python benchmarks/guards.py [--rounds 3]
"""

import argparse
import gc
import platform
import sys
import tempfile
import time
import tracemalloc
from collections import Counter
from itertools import groupby
from math import ceil, sqrt
from pathlib import Path
from random import Random
from statistics import median

from guard_tree_peer import TICK_RATE, PeerAgent, changes, ours

from sheliak import Command, Match, ai
from sheliak.content import Library
from sheliak.core import Clock
from sheliak.match import open_catalog
from sheliak.physics import Movement

AGENTS, TICKS = 50, 1200
SPACING = 8.0
"""Metres between guards. Each has a crate, and there is one intruder to 25 of them."""


def time_trees(tree, seed):
    """Microseconds an agent tick, ours and theirs, and the share of ticks in the same state."""
    streams = [changes(seed * AGENTS + number, TICKS) for number in range(AGENTS)]
    clock, random = Clock(TICK_RATE), Random(0)
    stand_in = ai.Tree(blackboard=tree.blackboard, root=ours(tree.root))
    runners = [ai.TreeRunner(stand_in, [], clock, random) for _ in streams]
    peers = [PeerAgent(tree) for _ in streams]

    began = time.process_time()
    for tick in range(TICKS):
        for runner, stream in zip(runners, streams, strict=True):
            for key, value in stream[tick]:
                runner.blackboard[key] = value
        clock.advance()
    middle = time.process_time()
    for tick in range(TICKS):
        for peer, stream in zip(peers, streams, strict=True):
            for key, value in stream[tick]:
                setattr(peer.board, key, value)
            peer.tick += 1
            peer.root.tick_once()
    ended = time.process_time()

    same = sum(
        mine == theirs
        for runner, peer in zip(runners, peers, strict=True)
        for mine, theirs in zip(by_tick(runner.agent.actor), by_tick(peer.states), strict=True)
    )
    scale = 1e6 / (AGENTS * TICKS)
    return (middle - began) * scale, (ended - middle) * scale, same / (AGENTS * TICKS)


def by_tick(entered):
    last = {tick: list(group)[-1][1] for tick, group in groupby(entered, lambda row: row[0])}
    state = None
    return [state := last.get(tick, state) for tick in range(1, TICKS + 1)]


def write_field(folder, count):
    side = ceil(sqrt(count))
    spots = [(n % side * SPACING, n // side * SPACING) for n in range(count)]
    middle, width = (side - 1) * SPACING / 2, (side + 2) * SPACING
    boxes = [([middle, middle, -1], [width, width, 1])]
    boxes += [([x + 2, y + 4, 0], [1.5, 1.5, 2]) for x, y in spots]
    rows = ["starts = [{ position = [-5, -5, 0] }]", "brushes = ["]
    rows += [f"{{ position = {at}, size = {size}, visible = false }}," for at, size in boxes]
    rows.append("]\nactors = [")
    for number, (x, y) in enumerate(spots):
        round_ = [[x + 3 + number % 3, y, 0], [x + 5, y + 5, 0], [x, y, 0]]
        rows.append(
            f'{{ pawn = "{("soldier", "soldier", "archer")[number % 3]}", team = 2, '
            f"position = [{x}, {y}, 0], components.Guard = {{ waypoints = {round_} }} }},"
        )
    files = {
        "feature.toml": 'format = 1\nname = "field"\ndependencies = ["ninja"]',
        f"maps/field{count}.toml": "\n".join([*rows, "]"]),
        f"experiences/field{count}.toml": f"""
            map = "field{count}"
            pawn_data = "tansy"
            max_players = 32
            teams = [{{ name = "A", colour = [0, 0, 1] }}, {{ name = "B", colour = [1, 0, 0] }}]
            bots = {{ controller = {{}}, count = 0 }}
        """,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return spots


def intrude(match, spots):
    """Unhurt intruders, spread over the field. Returns what steps the match as they run rings."""
    players = [match.join("Intruder", team=1) for _ in spots[::25]]
    for player, (x, y) in zip(players, Random(1).sample(spots, len(players)), strict=True):
        player.abilities.tags.grant("Status.Immune.Damage")
        player.pawn.get(Movement).teleport((x + 4, y + 2, 0))

    def play(seconds):
        for _ in range(round(seconds * match.tick_rate)):
            match.step(dict.fromkeys(players, Command(move=(0, 0.7), yaw=match.tick * 1.2)))

    return play


def time_guards(folder, count, seed):
    """Microseconds of the whole tick, a guard."""
    spots = write_field(folder, count)
    with Match(f"field{count}", seed=seed, content=folder) as match:
        play = intrude(match, spots)
        play(5)
        began, first = time.process_time(), match.tick
        play(20)
        return (time.process_time() - began) * 1e6 / (match.tick - first) / count


def traced_bytes(match, brains):
    # A cancelled timer stays queued until its time. Drop those, so that the trees' own are counted.
    for clock in (match.scene.clock, brains[0]._thinking.clock):
        clock._timers[:] = sorted(entry for entry in clock._timers if not entry[2].closed)
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


def weigh_trees(folder, count=100):
    """Bytes freed by dropping each guard's blackboard, runner and real tasks, and their states."""
    spots = write_field(folder, count)
    tracemalloc.start()
    with Match(f"field{count}", content=folder) as match:
        intrude(match, spots)(8)
        brains = [brain for a in match.scene.actors.values() if (brain := a.find(ai.Brain))]
        states = Counter(brain.active_path[1] for brain in brains if brain.active_path)
        before = traced_bytes(match, brains)
        for brain in brains:
            brain.stop()
            brain.blackboard = brains[0].blackboard
        freed = before - traced_bytes(match, brains)
    tracemalloc.stop()
    return freed / len(brains), states


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    seeds = range(parser.parse_args().rounds)
    tree = Library(open_catalog()).get("ninja:trees/guard")
    mine, theirs, same = zip(*(time_trees(tree, seed) for seed in seeds), strict=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        few, many = zip(
            *([time_guards(folder, count, seed) for count in (50, 500)] for seed in seeds),
            strict=True,
        )
        size, states = weigh_trees(folder)
    share = [a / b for a, b in zip(mine, theirs, strict=True)]
    growth = [a / b for a, b in zip(many, few, strict=True)]
    print(f"Python {platform.python_version()}, {platform.machine()}; median (range)")
    for title, values, form in (
        ("Our tree, µs an agent tick", mine, ".2f"),
        ("py_trees, µs an agent tick", theirs, ".1f"),
        ("  ratio", share, ".3f"),
        ("  ticks in the same state", same, ".1%"),
        ("A guard among 50, µs a tick", few, ".1f"),
        ("A guard among 500, µs a tick", many, ".1f"),
        ("  ratio", growth, ".2f"),
    ):
        print(f"{title:32}{median(values):{form}} ({min(values):{form}} to {max(values):{form}})")
    print(f"{'Tree state, bytes an agent':32}{size:.0f}, with {dict(states)}")
    if median(share) > 0.1 or size >= 2048 or median(growth) > 1.5:
        sys.exit("A target is missed.")


if __name__ == "__main__":
    main()
