"""Where a capsule that follows a stick is going."""

from collections.abc import Sequence
from math import degrees, radians

import numpy as np

from ...core import Triple
from ...geometry.transforms import Floats
from .settings import DEFAULT_SETTINGS, DEFAULT_TUNING, Tuning
from .springs import decayed, heading, travelled, wrapped


def predict_trajectory(
    position: Sequence[float],
    yaw: float,
    velocity: Sequence[float],
    desired_velocity: Sequence[float],
    desired_yaw: float | None = None,
    times: Sequence[float] = DEFAULT_SETTINGS.times,
    tuning: Tuning = DEFAULT_TUNING,
) -> Floats:
    """The x, y and yaw at each future time. With no `desired_yaw`, it turns to face its travel."""
    rows = []
    for time in times:
        capsule = Steering((position[0], position[1], 0.0), yaw, tuning)
        capsule.velocity = (velocity[0], velocity[1], 0.0)
        capsule.update(time, desired_velocity, desired_yaw)
        rows.append((*capsule.position[:2], capsule.yaw))
    return np.array(rows)


class Steering:
    """A capsule on open, level ground, for use without a game's own movement."""

    def __init__(
        self, position: Triple = (0.0, 0.0, 0.0), yaw: float = 0.0, tuning: Tuning = DEFAULT_TUNING
    ) -> None:
        self.position = position
        self.yaw = yaw
        self.velocity: Triple = (0.0, 0.0, 0.0)
        self.tuning = tuning
        self._acceleration = [0.0, 0.0]
        self._turn_rate = 0.0

    def update(
        self, dt: float, desired_velocity: Sequence[float], desired_yaw: float | None = None
    ) -> None:
        position, velocity = list(self.position), [0.0, 0.0]
        for axis, goal in enumerate(desired_velocity[:2]):
            gap = self.velocity[axis] - goal
            spring = (gap, self._acceleration[axis], self.tuning.velocity_halflife, dt)
            position[axis] += goal * dt + travelled(*spring)
            gap, self._acceleration[axis] = decayed(*spring)
            velocity[axis] = goal + gap
        self.position = (position[0], position[1], position[2])
        self.velocity = (velocity[0], velocity[1], 0.0)

        yaw = radians(self.yaw)
        if desired_yaw is None:
            goal = heading(desired_velocity[0], desired_velocity[1], yaw)
        else:
            goal = radians(desired_yaw)
        halflife = self.tuning.facing_halflife
        gap, self._turn_rate = decayed(wrapped(yaw - goal), self._turn_rate, halflife, dt)
        self.yaw = degrees(wrapped(goal + gap))
