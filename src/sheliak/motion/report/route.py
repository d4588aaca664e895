"""Steers a character over a fixed route, with starts, stops and turns, and records it."""

from dataclasses import dataclass
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry.transforms import Floats
from ..matching import Database, Matcher, Steering, foot_slide
from .coverage import top_speed, travels

_WALK, _RUN = 1.3, 3.5


class Leg(NamedTuple):
    name: str
    seconds: float
    speed: float
    yaw: float
    turn_rate: float = 0.0


@dataclass(frozen=True)
class Run:
    """Each array has a row for each frame."""

    rate: float
    legs: list[tuple[Leg, slice]]
    capsules: Floats
    """x and y."""
    bodies: Floats
    toes: Floats
    contacts: NDArray[np.bool_]
    costs: Floats
    played_speeds: Floats
    """Of the frames that were chosen."""

    def slide(self, frames: slice = slice(None)) -> float:
        return foot_slide(self.toes[frames])

    @property
    def speeds(self) -> Floats:
        return np.asarray(np.linalg.norm(np.gradient(self.capsules, axis=0), axis=1) * self.rate)

    @property
    def farthest(self) -> float:
        """How far the body ever was from its capsule."""
        return float(np.linalg.norm(self.bodies - self.capsules, axis=1).max())


def paces(database: Database) -> tuple[float, float]:
    """A walk and a run, no faster than its clips go."""
    top = top_speed(database) if travels(database) else _WALK
    return min(_WALK, top), min(_RUN, top)


def route_for(database: Database) -> list[Leg]:
    walk, run = paces(database)
    return [
        Leg("stand", 1.5, 0.0, 0.0),
        Leg("start", 3.0, walk, 0.0),
        Leg("turn left", 3.0, walk, 90.0),
        Leg("veer right", 3.0, walk, 90.0, -30.0),
        Leg("speed up", 2.5, run, 0.0),
        Leg("turn right", 2.5, run, -90.0),
        Leg("arc right", 3.0, run, -90.0, -35.0),
        Leg("stop", 2.5, 0.0, 165.0),
        Leg("turn about", 3.0, walk, 30.0),
        Leg("stop", 2.0, 0.0, 30.0),
    ]


def drive(database: Database) -> Run:
    rate = database.settings.rate
    capsule, matcher = Steering(), Matcher(database)
    legs, rows = [], list[tuple[object, ...]]()
    for leg in route_for(database):
        start = len(rows)
        for frame in range(round(leg.seconds * rate)):
            yaw = radians(leg.yaw + leg.turn_rate * frame / rate)
            wish = (-sin(yaw) * leg.speed, cos(yaw) * leg.speed, 0.0)
            capsule.update(1 / rate, wish)
            matcher.update(1 / rate, capsule.position, capsule.yaw, capsule.velocity, wish)
            places = (capsule.position[:2], matcher.root[:2])
            toes = matcher.positions[list(database.joints.toes)]
            played = database.speeds[matcher.frame]
            rows.append((*places, toes, matcher.contacts, matcher.cost, played))
        legs.append((leg, slice(start, len(rows))))
    return Run(rate, legs, *(np.array(column) for column in zip(*rows, strict=True)))
