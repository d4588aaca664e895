"""Every actor's place, view and velocity as one table of whole numbers, and its differences."""

from functools import cache
from types import ModuleType
from typing import NamedTuple

import numpy as np

from .integers import Integers
from .rounding import CM_A_SECOND, MOST_STEPS, PER_DEGREE, PER_METRE

# x, y, z, yaw, pitch, the velocity, flags
COLUMNS = 9
HAS_PITCH, HAS_GAIT = 1, 2
_PLACE, _VELOCITY = slice(0, 3), slice(5, 8)
_SCALES = np.array([PER_METRE] * 3 + [PER_DEGREE] * 2 + [1 / CM_A_SECOND] * 3 + [1], float)
_LONGEST_GUESS = 32


class Motion(NamedTuple):
    tick: int
    ids: list[int]
    rows: Integers


NO_MOTION = Motion(0, [], np.zeros((0, COLUMNS), np.int64))


def measure(tick: int, ids: list[int], values: list[float]) -> Motion:
    scaled = np.array(values, float).reshape(-1, COLUMNS) * _SCALES
    scaled[np.isnan(scaled)] = 0.0
    return Motion(tick, ids, np.rint(scaled).clip(-MOST_STEPS, MOST_STEPS).astype(np.int64))


@cache
def load_writer() -> ModuleType:
    """Call it while loading: a machine's first use compiles it."""
    from . import motion_changes

    return motion_changes


def write_motion(old: Motion, new: Motion, tick_rate: int) -> Integers:
    """How many rows changed, the gaps between those, then their changes column by column."""
    numbers: Integers = load_writer().write_changes(
        _aligned(old, new.ids), new.rows, _VELOCITY.start, *_weights(new.tick - old.tick), tick_rate
    )
    return numbers


def read_motion(
    old: Motion, tick: int, ids: list[int], tick_rate: int, numbers: Integers
) -> tuple[Motion, list[int], Integers]:
    """Also gives the indices of the rows that changed, and the numbers that follow."""
    count = int(numbers[0])
    if not 0 <= count <= len(ids):
        raise ValueError("it moves more actors than there are")
    end = 1 + count * (COLUMNS + 1)
    gaps = numbers[1 : 1 + count]
    if (gaps < 0).any():
        raise ValueError("its actors are out of order")
    moved = np.cumsum(gaps + 1) - 1
    rows = _aligned(old, ids).copy()
    before = rows[moved]
    after = before + numbers[1 + count : end].reshape(COLUMNS, count).T
    after[:, _PLACE] += _travel(before, after, tick - old.tick, tick_rate)
    if (np.abs(after) > MOST_STEPS).any():
        raise ValueError("an actor is out of range")
    rows[moved] = after
    return Motion(tick, ids, rows), moved.tolist(), numbers[end:]


def _aligned(old: Motion, ids: list[int]) -> Integers:
    """The old rows of these actors: zeros for those that are new."""
    if old.ids == ids:
        return old.rows
    index = dict(zip(old.ids, range(len(old.ids)), strict=True))
    padded = np.concatenate((old.rows, np.zeros((1, COLUMNS), np.int64)))
    return padded.take([index.get(actor_id, -1) for actor_id in ids], axis=0)


def _travel(before: Integers, after: Integers, ticks: int, tick_rate: int) -> Integers:
    """How far their velocities say that they went, so that only the error need be sent."""
    early, late = _weights(ticks)
    twice = before[:, _VELOCITY] * early + after[:, _VELOCITY] * late
    travel: Integers = (twice + tick_rate) // (2 * tick_rate)
    return travel


def _weights(ticks: int) -> tuple[int, int]:
    """A tick moves a pawn at the velocity that it ends with, so the later one weighs more."""
    scale = CM_A_SECOND * PER_METRE // 100
    return ((ticks - 1) * scale, (ticks + 1) * scale) if 0 < ticks <= _LONGEST_GUESS else (0, 0)
