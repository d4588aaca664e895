"""The records in which an animator's kernels keep their state from one frame to the next."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core import Triple
from ..core.kernels import subkernel
from .scalar import Quat, Spring

Record = Any
Records = NDArray[Any]
"""Of one record, since that is how Python hands a kernel something to change."""


def record(**fields: float | tuple[float, ...] | Records) -> Records:
    """One with these first values. A field is a float, a row of them, or another record."""
    layout = [
        (name, value.dtype) if isinstance(value, np.ndarray) else (name, "f8", np.shape(value))
        for name, value in fields.items()
    ]
    made = np.zeros(1, layout)
    for name, value in fields.items():
        made[name] = value
    return made


def spring(rate: float) -> Records:
    """A `Spring`, at rest."""
    return record(value=0.0, speed=0.0, rate=rate)


chase, push = subkernel(Spring.follow), subkernel(Spring.knock)


def knock(spring: Record, peak: float) -> None:
    """`Spring.knock`, from Python."""
    pushed = Spring(spring["rate"])
    pushed.knock(peak)
    spring["speed"] += pushed.speed


@subkernel
def triple(row: Any) -> Triple:
    return row[0], row[1], row[2]


@subkernel
def quat(row: Any) -> Quat:
    return row[0], row[1], row[2], row[3]


INPUT = record(
    dt=0.0,
    blend=0.0,  # As `dt`, but long enough in the first update for every spring to settle.
    vx=0.0,
    vy=0.0,
    vz=0.0,
    turned=0.0,
    pitch=0.0,
    grounded=0.0,
    crouched=0.0,
    aiming=0.0,
    wished=0.0,  # Whether the next two, the desired velocity, are known.
    wish_x=0.0,
    wish_y=0.0,
    covered=0.0,
    detailed=0.0,
    layers=0.0,
)
"""What one update is given. Velocities are in the body's frame."""
