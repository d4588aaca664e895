"""Choosing where a pawn starts."""

from collections.abc import Sequence
from itertools import repeat
from math import dist, inf
from random import Random

from sheliak.core import Actor, Triple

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
    places = [pawn.position for pawn in pawns]
    if opening and team is not None:
        own = [start for start in starts if start.team == team and _is_free(start, places)]
        if own:
            return random.choice(own)
    enemies = [pawn.position for pawn in pawns if team is None or pawn.team != team]
    return random.choice(_safest(starts, enemies, places) or _safest(starts, enemies, ()))


def _is_free(start: Start, places: Sequence[Triple]) -> bool:
    return min(map(dist, repeat(start.position), places), default=inf) > CLEARANCE


def _safest(
    starts: Sequence[Start], enemies: Sequence[Triple], places: Sequence[Triple]
) -> list[Start]:
    """Of the starts that are clear of these places, those whose nearest enemy is farthest."""
    safest: list[Start] = []
    best = 0.0
    for start in starts:
        here, gap = start.position, inf
        for enemy in enemies:
            # Stopping at the first who rules it out keeps a large match's respawns cheap.
            if (away := dist(here, enemy)) < gap and (gap := away) < best:
                break
        if gap >= best and _is_free(start, places):
            if gap > best:
                safest, best = [], gap
            safest.append(start)
    return safest
