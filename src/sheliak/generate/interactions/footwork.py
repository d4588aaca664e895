"""The walk to a mark, and where steps put the feet."""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot

import numpy as np

from ...geometry.transforms import Floats
from .script import LEFT, RIGHT, Step, eased, turned

WALK_IN = 1.4
"""Seconds from a take's start to the mark."""
_BRAKING = 0.7
_HALF_STANCE, _SPLAY = 0.115, 7.0
_LONGEST_STANCE = 0.76
"""Metres that the hips may travel over one planted foot."""
_PUSH_OFF, _HEEL_STRIKE = 34.0, 14.0


def walk_in(times: Floats, speed: float, turn: float) -> Floats:
    """The x, y and yaw of a walk that turns by `turn` and stops at the origin at time 0."""
    ago = np.linspace(0.0, 2 * WALK_IN, 169)
    yaw = -turn * eased(ago / _BRAKING / 1.5)
    pace = speed * eased(ago / _BRAKING) * ago[1]
    back = np.cumsum(turned(pace[:, None] * (0.0, -1.0, 0.0), yaw), 0)
    return np.stack([np.interp(-times, ago, column) for column in (*back.T[:2], yaw)], -1)


def beside(side: int, x: float, y: float, yaw: float) -> tuple[float, float, float]:
    """Where a foot stands under a body."""
    sign = 1.0 if side == RIGHT else -1.0
    dx, dy, _ = turned(np.array((sign * _HALF_STANCE, 0.0, 0.0)), yaw).tolist()
    return x + dx, y + dy, yaw - sign * _SPLAY


def walking_steps(speed: float, turn: float) -> list[Step]:
    """The steps of `walk_in`, from before the take starts. The right foot lands last."""
    beat = 0.56 - 0.08 * speed
    stance = min(1.2 * beat, _LONGEST_STANCE / max(speed, 0.1))
    lands = 0.04 - beat * np.arange(int(WALK_IN / beat) + 4)
    places = walk_in(lands + 0.42 * stance, speed, turn)
    places[:2] = 0.0
    steps = []
    for index, (land, place) in enumerate(zip(lands.tolist(), places.tolist(), strict=True)):
        side = LEFT if index % 2 else RIGHT
        steps.append(Step(side, land - 2 * beat + stance, land, beside(side, *place)))
    return steps[::-1]


def foot_track(steps: Sequence[Step], times: Floats) -> tuple[Floats, Floats, Floats]:
    """One foot's x, y and yaw, its height and its pitch. It starts where its first step lands."""
    places = np.tile(np.array(steps[0].to, np.float64), (len(times), 1))
    heights, pitches = np.zeros(len(times)), np.zeros(len(times))
    for before, (_, lift, land, to, height) in pairwise(steps):
        move = np.subtract(to, before.to)
        share = np.clip((times - lift) / (land - lift), 0.0, 1.0)
        places += eased(share)[:, None] * move
        effort = min(1.0, 8.0 * hypot(move[0], move[1]) + abs(move[2]) / 15.0)
        heights += height * effort * np.sin(np.pi * share**0.8)
        stride = min(max(float(turned(move, -to[2])[1]), 0.0), 1.0)
        rolls = (lift - 0.17, lift + 0.04, land - 0.02, land + 0.09)
        pitches += stride * np.interp(times, rolls, (0.0, -_PUSH_OFF, _HEEL_STRIKE, 0.0))
    return places, heights, pitches
