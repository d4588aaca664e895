"""Swings a tail: it sways, trails the hips' turns, and flies out when they spin or hurry."""

from math import atan2, degrees, exp, hypot, tau
from typing import NamedTuple

import numpy as np

from ..core import Triple, wrap_angle
from ..geometry.transforms import Floats, normalised
from .scalar import clamp

# A tail is straight out at this rate of turn, in degrees a second, and half out at this speed.
_FULL_SPIN, _HALF_SPEED = 300.0, 6.0
_MOST_LAG = 50.0
_DROOP = 0.16
"""How far a flying tail slopes down."""
_WAVE = 2.2
"""Radians by which the tip's sway is behind the root's."""


class TailRig(NamedTuple):
    joints: tuple[int, ...]
    """A chain that hangs from the skeleton's first joint."""
    spans: Floats
    """From each joint to the next, or to the tip, at rest."""
    radius: float
    sway: float
    seconds: float
    lag: float


class TailSwing:
    def __init__(self, tail: TailRig, offsets: Floats) -> None:
        self._tail = tail
        self._joints = list(tail.joints)
        self._body = [joint for joint in range(len(offsets)) if joint not in tail.joints]
        self._root = offsets[tail.joints[0]]
        self._lengths = np.linalg.norm(tail.spans, axis=1)
        self._rest = tail.spans / self._lengths[:, None]
        self._shares = np.arange(1, len(tail.joints) + 1) / len(tail.joints)
        self._heading: float | None = None
        self._phase = self._spin = self._flying = self._rise = 0.0
        self._waited = self._turned = 0.0
        self._velocity: Triple = (0.0, 0.0, 0.0)

    def advance(self, dt: float, velocity: Triple, turned: float) -> None:
        """The body has turned by `turned` degrees since it was last posed."""
        self._waited, self._velocity, self._turned = dt, velocity, turned

    def pose(self, joints: Floats) -> None:
        """Replace the tail's frames among `joints`, which are in model space."""
        tail, hips = self._tail, joints[0, :3, :3]
        self._follow(degrees(atan2(hips[0, 1], hips[0, 0])))
        carried = self._rest @ hips
        out = (hips[0, 1], -hips[0, 0], -_DROOP)
        aims = carried + (out - carried) * self._flying
        aims[:, 2] -= self._rise * self._shares
        sway = tail.sway * (1.0 - 0.6 * self._flying) * np.sin(self._phase - _WAVE * self._shares)
        lag = clamp(self._spin * tail.lag, -_MOST_LAG, _MOST_LAG)
        angles = np.radians(sway * (0.5 + self._shares) - lag * self._shares)
        level = (aims[:, 0] + 1j * aims[:, 1]) * np.exp(1j * angles)
        aims[:, 0], aims[:, 1] = level.real, level.imag
        aims = normalised(aims)
        root = joints[0, 3, :3] + self._root @ hips
        self._keep_above(aims, root[2], joints[self._body, 3, 2].min() + tail.radius, hips[2])
        steps = aims * self._lengths[:, None]
        joints[self._joints, 3, :3] = root + steps.cumsum(0) - steps
        joints[self._joints, :3, :3] = hips @ _arcs(carried, aims)

    def _follow(self, heading: float) -> None:
        dt, (vx, vy, vz) = self._waited, self._velocity
        if dt and self._heading is not None:
            spin = wrap_angle(heading - self._heading + self._turned) / dt
            self._spin += (spin - self._spin) * (1.0 - exp(-12.0 * dt))
            flying = clamp(max(abs(self._spin) / _FULL_SPIN, 0.5 * hypot(vx, vy) / _HALF_SPEED))
            rate = 16.0 if flying > self._flying else 4.0
            self._flying += (flying - self._flying) * (1.0 - exp(-rate * dt))
            self._rise += (clamp(vz / 8.0, -1.0, 1.0) - self._rise) * (1.0 - exp(-8.0 * dt))
            self._phase = (self._phase + tau * dt / self._tail.seconds) % tau
        self._heading, self._waited = heading, 0.0

    def _keep_above(self, aims: Floats, height: float, floor: float, spine: Floats) -> None:
        """Lay along the ground whatever would go through it."""
        for aim, length in zip(aims, self._lengths.tolist(), strict=True):
            least = min((floor - height) / length, 0.5)
            if aim[2] < least:
                # One that points straight down goes towards the feet.
                way = aim[:2] - 0.5 * spine[:2] + (0.0, -1e-6)
                aim[:2], aim[2] = way * (1.0 - least * least) ** 0.5 / hypot(*way), least
            height += aim[2] * length


def _arcs(starts: Floats, ends: Floats) -> Floats:
    """The shortest rotations between pairs of unit vectors, as two reflections."""
    halves = normalised(starts + ends + 1e-9)
    first, second = (np.eye(3) - 2.0 * v[:, :, None] * v[:, None] for v in (starts, halves))
    return np.asarray(first @ second, np.float64)
