"""Keeps the feet where the matcher put them, under hips that other layers have moved."""

from math import atan2, degrees, exp, hypot, sqrt
from typing import Any

import numpy as np

from ..core import Triple
from ..core.kernels import kernel, subkernel
from ..geometry.transforms import Floats
from .humanoid import LEG_STRETCH, Humanoid
from .locomotion import Locomotion
from .scalar import clamp, lerp, multiply, nlerp, place, rotate, turn
from .working_pose import (
    END,
    EXTRA,
    LOWER,
    MIDDLE,
    POSITION,
    ROOT,
    ROTATION,
    ROWS,
    UPPER,
    follow,
    leg_rows,
    locate,
    point_at,
    put,
    quat_at,
    reach,
)

_PRESS_RATE, _MAX_PRESS = 60.0, 0.02
_MAX_SINK = 0.08
# A foot that is not planted is at least this far off the ground.
_CLEARANCE = 0.005
# A foot's columns. Its spot is where it was planted; its ankle is in the body's frame.
_PRESSED, _PLANTED, _SPOT, _FLAT, _ANKLE, _FOOT_WIDTH = 0, 1, 2, 4, 5, 8


class Footing:
    def __init__(self, body: Humanoid, locomotion: Locomotion) -> None:
        self._locomotion, matcher = locomotion, locomotion.matcher
        self._sink = 0.0
        feet, torso = np.zeros((2, _FOOT_WIDTH)), np.array(body.torso, np.int64)
        matched = (matcher.positions, matcher.rotations)
        self._fixed = (feet, leg_rows(body), torso, *matched, body.scale, body.toe_height)

    def pose_legs(self, pose: Floats, weight: float, dt: float) -> None:
        """Lowers the hips if a planted foot could not be reached otherwise, and the torso too."""
        locomotion = self._locomotion
        stand = (*locomotion.matcher.contacts, *locomotion.place, locomotion.aim)
        self._sink = _pose_legs(pose, *self._fixed, *stand, self._sink, weight, dt)


@subkernel
def _ground(foot: Floats, toe: Triple, down: bool, scale: float, floor: float, dt: float) -> Triple:
    """Where a toe belongs. A blend, or a leg at full stretch, can leave it a little off."""
    x, y, z = toe
    foot[_PRESSED] += (down - foot[_PRESSED]) * (1.0 - exp(-_PRESS_RATE * dt))
    was_down, foot[_PLANTED] = foot[_PLANTED], down
    if not down:
        return x, y, max(z, floor + _CLEARANCE * scale)
    if not was_down or hypot(foot[_SPOT] - x, foot[_SPOT + 1] - y) > _MAX_PRESS * scale:
        foot[_SPOT], foot[_SPOT + 1] = x, y
    height = max(z - floor, 0.0)
    pressed = min(height, _MAX_PRESS * scale) * foot[_PRESSED]
    return foot[_SPOT], foot[_SPOT + 1], floor + height - pressed


@kernel(f"f8({ROWS}, {ROWS}, {ROWS}, i8[::1], f8[:, :], f8[:, :], f8, f8, b1, b1{', f8' * 6})")
def _pose_legs(
    pose: Floats,
    feet: Floats,
    legs: Floats,
    torso: Any,
    positions: Floats,
    rotations: Floats,
    scale: float,
    floor: float,
    left_down: bool,
    right_down: bool,
    body_x: float,
    body_y: float,
    aim: float,
    sunk: float,
    weight: float,
    dt: float,
) -> float:
    """`positions`, `rotations` and the body's place are in the matcher's world. Gives `sunk`."""
    back, sink = turn(-aim, 0.0, 0.0), 0.0
    for side in range(2):
        leg, down = legs[side], right_down if side else left_down
        toe = point_at(positions, int(leg[EXTRA]), 0)
        to_x, to_y, to_z = _ground(feet[side], toe, down, scale, floor, dt)
        x, y, z = point_at(positions, int(leg[END]), 0)
        x, y, z = x + to_x - toe[0], y + to_y - toe[1], z + to_z - toe[2]
        ankle = rotate(back, (x - body_x, y - body_y, z))
        put(feet, side, _ANKLE, ankle)
        feet[side, _FLAT] = clamp(1.0 - 9.0 * (to_z - floor) / scale, 0.0, 1.0)
        if down:
            x, y, z = locate(pose, int(leg[ROOT]))
            length = (leg[UPPER] + leg[LOWER]) * LEG_STRETCH
            room = length * length - (x - ankle[0]) ** 2 - (y - ankle[1]) ** 2
            sink = max(sink, z - ankle[2] - sqrt(max(room, 0.0)))
    sunk = max(min(sink, _MAX_SINK * scale), sunk * exp(-9.0 * dt))
    pose[torso[0], POSITION + 2] -= sunk * weight
    for index in range(1, len(torso)):
        put(pose, torso[index], POSITION, locate(pose, torso[index]))

    for side in range(2):
        leg = legs[side]
        root, end, tip = int(leg[ROOT]), int(leg[END]), int(leg[EXTRA])
        # The way that the matched knee sticks out, or its front if it is all but straight.
        share = leg[UPPER] / (leg[UPPER] + leg[LOWER])
        x, y, z = lerp(point_at(positions, root, 0), point_at(positions, end, 0), share)
        kx, ky, kz = point_at(positions, int(leg[MIDDLE]), 0)
        front = place((kx - x, ky - y, kz - z), quat_at(rotations, root, 0), (0.0, 0.02, 0.0))
        foot = multiply(back, quat_at(rotations, end, 0))
        reach(pose, leg, point_at(feet, side, _ANKLE), foot, rotate(back, front), weight)
        follow(pose, tip)
        x, y, _ = rotate(quat_at(pose, end, ROTATION), (1.0, 0.0, 0.0))
        level, flat = turn(degrees(atan2(y, x)), 0.0, 0.0), feet[side, _FLAT] * weight
        put(pose, tip, ROTATION, nlerp(quat_at(pose, tip, ROTATION), level, flat))
    return sunk
