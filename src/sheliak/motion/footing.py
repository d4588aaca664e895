"""Keeps the feet where the matcher put them, under hips that other layers have moved."""

from math import atan2, degrees, exp, hypot, sqrt
from typing import Any

from ..core import Triple
from ..core.kernels import subkernel
from ..geometry.transforms import Floats
from .humanoid import LEG_STRETCH
from .records import Record, record, triple
from .scalar import clamp, lerp, multiply, nlerp, place, rotate, turn
from .working_pose import (
    END,
    EXTRA,
    LOWER,
    MIDDLE,
    POSITION,
    ROOT,
    ROTATION,
    UPPER,
    follow,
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

# A foot's spot is where it was planted. Its ankle is in the body's frame.
_FOOT = record(pressed=0.0, planted=0.0, spot_x=0.0, spot_y=0.0, flat=0.0, ankle=(0.0, 0.0, 0.0))
FOOTING = record(left=_FOOT, right=_FOOT, sunk=0.0, scale=1.0, floor=0.0)


@subkernel
def _ground(foot: Record, toe: Triple, down: bool, scale: float, floor: float, dt: float) -> Triple:
    """Where a toe belongs. A blend, or a leg at full stretch, can leave it a little off."""
    x, y, z = toe
    foot.pressed += (down - foot.pressed) * (1.0 - exp(-_PRESS_RATE * dt))
    was_down, foot.planted = foot.planted, down
    if not down:
        return x, y, max(z, floor + _CLEARANCE * scale)
    if not was_down or hypot(foot.spot_x - x, foot.spot_y - y) > _MAX_PRESS * scale:
        foot.spot_x, foot.spot_y = x, y
    height = max(z - floor, 0.0)
    pressed = min(height, _MAX_PRESS * scale) * foot.pressed
    return foot.spot_x, foot.spot_y, floor + height - pressed


@subkernel
def pose_legs(
    state: Record,
    stepping: Record,
    matched: Record,
    positions: Floats,
    rotations: Floats,
    pose: Floats,
    legs: Floats,
    torso: Any,
    weight: float,
    dt: float,
) -> None:
    """Lowers the hips if a planted foot could not be reached otherwise, and the torso too.

    `positions` and `rotations` are the matcher's, in its world.
    """
    back, sink, scale, floor = turn(-stepping.aim, 0.0, 0.0), 0.0, state.scale, state.floor
    for side in range(2):
        leg, foot = legs[side], state.right if side else state.left
        down = matched.contacts[side] != 0
        toe = point_at(positions, int(leg[EXTRA]), 0)
        to_x, to_y, to_z = _ground(foot, toe, down, scale, floor, dt)
        x, y, z = point_at(positions, int(leg[END]), 0)
        x, y, z = x + to_x - toe[0], y + to_y - toe[1], z + to_z - toe[2]
        ankle = rotate(back, (x - stepping.x, y - stepping.y, z))
        foot.ankle[0], foot.ankle[1], foot.ankle[2] = ankle
        foot.flat = clamp(1.0 - 9.0 * (to_z - floor) / scale, 0.0, 1.0)
        if down:
            x, y, z = locate(pose, int(leg[ROOT]))
            length = (leg[UPPER] + leg[LOWER]) * LEG_STRETCH
            room = length * length - (x - ankle[0]) ** 2 - (y - ankle[1]) ** 2
            sink = max(sink, z - ankle[2] - sqrt(max(room, 0.0)))
    state.sunk = max(min(sink, _MAX_SINK * scale), state.sunk * exp(-9.0 * dt))
    pose[torso[0], POSITION + 2] -= state.sunk * weight
    for index in range(1, len(torso)):
        put(pose, torso[index], POSITION, locate(pose, torso[index]))

    for side in range(2):
        leg, foot = legs[side], state.right if side else state.left
        root, end, tip = int(leg[ROOT]), int(leg[END]), int(leg[EXTRA])
        # The way that the matched knee sticks out, or its front if it is all but straight.
        share = leg[UPPER] / (leg[UPPER] + leg[LOWER])
        x, y, z = lerp(point_at(positions, root, 0), point_at(positions, end, 0), share)
        kx, ky, kz = point_at(positions, int(leg[MIDDLE]), 0)
        front = place((kx - x, ky - y, kz - z), quat_at(rotations, root, 0), (0.0, 0.02, 0.0))
        turned = multiply(back, quat_at(rotations, end, 0))
        reach(pose, leg, triple(foot.ankle), turned, rotate(back, front), weight)
        follow(pose, tip)
        x, y, _ = rotate(quat_at(pose, end, ROTATION), (1.0, 0.0, 0.0))
        level, flat = turn(degrees(atan2(y, x)), 0.0, 0.0), foot.flat * weight
        put(pose, tip, ROTATION, nlerp(quat_at(pose, tip, ROTATION), level, flat))
