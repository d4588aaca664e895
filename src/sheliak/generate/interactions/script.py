"""What one role does in a generated take.

Places are in the frame of the role's mark, where its walk-in ends. Times are seconds from then.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...core import Triple
from ...geometry.transforms import Floats
from ..keyframes import Value
from ..splines import spline

LEFT, RIGHT = 0, 1
Keys = Mapping[float, Value]
"""By time. A lone number is the middle one of three, as a joint's pitch is."""


class Step(NamedTuple):
    side: int
    lift: float
    land: float
    to: Triple
    """The x, y and yaw of the ankle."""
    height: float = 0.07


class Reach(NamedTuple):
    """Takes a hand from the joints' angles, by `weight`, and puts its palm at a point."""

    weight: Keys
    palm: Keys
    fingers: Keys
    """The way that they point."""
    facing: Keys
    """The way that the palm faces."""
    elbow: Triple = (0.5, -0.4, -1.0)
    """The way that it points, with X outwards."""


@dataclass(frozen=True)
class Script:
    mark: Triple
    """Its x, y and yaw in the take's world."""
    seconds: float
    angles: Mapping[str, Keys]
    """Added to those of standing and walking. `root` moves the hips, in hip heights."""
    hands: Mapping[int, Reach] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    path: Keys = field(default_factory=lambda: {0.0: 0.0})
    """The x, y and yaw of its capsule."""


def sample(keys: Keys, times: Floats) -> Floats:
    rows = [value if isinstance(value, tuple) else (0.0, value, 0.0) for value in keys.values()]
    return spline(list(keys), rows, times, ease=True)


def turned(vectors: Floats, yaw: Floats | float) -> Floats:
    """Rows of three, turned about Z. The third column is kept."""
    cos, sin = np.cos(np.radians(yaw)), np.sin(np.radians(yaw))
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.stack(np.broadcast_arrays(x * cos - y * sin, x * sin + y * cos, z), -1)


def eased(shares: Floats) -> Floats:
    shares = np.clip(shares, 0.0, 1.0)
    return shares * shares * (3.0 - 2.0 * shares)
