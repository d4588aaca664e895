"""The kernel that turns a bot's view for one tick.

It compiles in the steps of `Command`: after changing those, edit this file to renew its cache.
"""

from math import atan2, cos, degrees, hypot, radians, sin

import numpy as np

from sheliak.core.command import MAX_PITCH, MOVE_STEPS, STEPS_PER_DEGREE
from sheliak.core.kernels import kernel, subkernel


@subkernel
def _stepped(value: float, limit: float, steps: float) -> float:
    return float(np.rint(min(max(value, -limit), limit) * steps) + 0.0) / steps


@kernel("UniTuple(f8, 5)(f8, f8, f8, f8, f8, f8, f8, f8, f8, f8, f8)")
def turn_view(
    yaw: float,
    pitch: float,
    x: float,
    y: float,
    z: float,
    off_yaw: float,
    off_pitch: float,
    most_degrees: float,
    most_share: float,
    walk_x: float,
    walk_y: float,
) -> tuple[float, float, float, float, float]:
    """Turn toward a direction and the offsets from it.

    Returns right, forward, yaw and pitch as a `Command` would keep them, and the angle that is
    left, which is NaN if anything given was not finite.
    """
    turn = (degrees(atan2(-x, y)) + off_yaw - yaw + 180.0) % 360.0 - 180.0
    tilt = degrees(atan2(z, hypot(x, y))) + off_pitch - pitch
    off = hypot(turn, tilt)
    if off:
        share = min(most_degrees / off, most_share, 1.0)
        yaw += turn * share
        pitch += tilt * share
        off *= 1.0 - share
    cosine, sine = cos(radians(yaw)), sin(radians(yaw))
    return (
        _stepped(walk_x * cosine + walk_y * sine, 1.0, MOVE_STEPS),
        _stepped(walk_y * cosine - walk_x * sine, 1.0, MOVE_STEPS),
        _stepped(yaw % 360.0, 360.0, STEPS_PER_DEGREE) % 360.0,
        _stepped(pitch, MAX_PITCH, STEPS_PER_DEGREE),
        off + 0.0 * (walk_x + walk_y + yaw + pitch),
    )
