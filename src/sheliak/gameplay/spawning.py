"""Choosing where a pawn starts."""

from collections.abc import Sequence
from math import dist
from random import Random

from sheliak.core import Actor

from .maps import Start

CLEARANCE = 1.2
"""A start is free when no pawn stands this near."""


def choose_start(
    starts: Sequence[Start], team: int | None, pawns: Sequence[Actor], random: Random, opening: bool
) -> Start:
    """The free start whose nearest enemy is farthest; at random among equals.

    At the opening of a round, a team's own starts come first.
    """
    starts = [start for start in starts if start.team == team or not start.reserved] or starts
    free = [
        start
        for start in starts
        if all(dist(start.position, pawn.position) > CLEARANCE for pawn in pawns)
    ]
    own = [start for start in free if start.team == team] if opening else []
    if own and team is not None:
        return random.choice(own)
    choices = free or list(starts)
    enemies = [pawn.position for pawn in pawns if team is None or pawn.team != team]
    safety = [
        min((dist(start.position, enemy) for enemy in enemies), default=0.0) for start in choices
    ]
    best = max(safety)
    return random.choice([start for start, gap in zip(choices, safety, strict=True) if gap == best])
