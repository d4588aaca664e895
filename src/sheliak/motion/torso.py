"""Adds aim, stance, lean and jolts to the hips, spine and head."""

from math import atan2, degrees, hypot, sqrt
from typing import Any

from ..core.kernels import subkernel
from ..geometry.transforms import Floats
from .humanoid import HEADING_SHARES, HUNCH_SHARES
from .records import Record, chase, record, spring
from .scalar import clamp, multiply, rotate, smoothstep, tilt, turn
from .stride import WALK_SPEED
from .working_pose import LOCAL, POSITION, ROTATION, put, quat_at

# For the hips, spine, chest, neck and head in turn, the share of each effect that reaches it.
_PITCH_SHARES = (0.05, 0.25, 0.5, 0.68, 0.88)
_STANCE_SHARES = (0.55, 0.78, 1.0, 0.5, 0.06)
_LEAN_SHARES = (0.7, 1.0, 1.0, 0.7, 0.35)
_JOLT_SHARES = (0.1, 0.5, 1.0, 1.2, 1.4)

_AXIS = record(drift=spring(9.0), lean=spring(20.0), flinch=spring(17.0))
TORSO = record(right=_AXIS, forward=_AXIS, speed=spring(18.0), scale=1.0)


@subkernel
def _lean_into(axis: Record, speed: float, dt: float) -> float:
    """Into the direction of travel, and more so while the velocity is still changing."""
    change = speed - chase(axis.drift, speed, dt)
    return chase(axis.lean, clamp(1.3 * speed + 2.0 * change, -22.0, 22.0), dt)


@subkernel
def begin_pose(pose: Floats, mixed: Floats) -> None:
    """From a mixer's row."""
    end = 4 * len(pose)
    for joint in range(len(pose)):
        w, x, y, z = mixed[4 * joint : 4 * joint + 4]
        size = max(sqrt(w * w + x * x + y * y + z * z), 1e-12)
        local = (w / size, x / size, y / size, z / size)
        put(pose, joint, LOCAL, local)
        put(pose, joint, ROTATION, local)
        put(pose, joint, POSITION, (mixed[end], mixed[end + 1], mixed[end + 2]))


@subkernel
def turn_torso(
    state: Record,
    given: Record,
    holding: Record,
    pose: Floats,
    torso: Any,
    weight: float,
    heading: float,
    replaced: float,
    hunch: float,
    armed: float,
) -> None:
    """`replaced` is how far a montage has only the spine."""
    dt, pitch, sighting = given.blend, given.pitch, holding.aiming.value * armed
    right, forward = _lean_into(state.right, given.vx, dt), _lean_into(state.forward, given.vy, dt)
    jolt_right = chase(state.right.flinch, 0.0, dt)
    jolt_forward = chase(state.forward.flinch, 0.0, dt) - 1.1 * holding.recoil.value
    speed = chase(state.speed, hypot(given.vx, given.vy) / state.scale, dt)
    stance = holding.chest_yaw * weight
    # Running squares the hips, while the chest stays turned to the weapon.
    square = 0.5 * stance * smoothstep(speed / WALK_SPEED)

    # A montage replaces the spine, which was undoing the hips' turn and holding the hunch.
    x, y, _ = rotate(quat_at(pose, torso[0], LOCAL), (1.0, 0.0, 0.0))
    astray = degrees(atan2(y, x)) * replaced
    rotation = (1.0, 0.0, 0.0, 0.0)
    for index in range(len(torso)):
        joint, headed = torso[index], HEADING_SHARES[index]
        leant, jolted = _LEAN_SHARES[index], _JOLT_SHARES[index]
        twist = stance * _STANCE_SHARES[index]
        down = forward * leant + jolt_forward * jolted - pitch * _PITCH_SHARES[index]
        roll = right * leant + jolt_right * jolted
        down += hunch * HUNCH_SHARES[index]
        if index < 2:
            twist -= square / (1 + index)
        elif index > 2:
            down, roll = down + 7.0 * sighting, roll + 9.0 * sighting
        rotation = multiply(rotation, quat_at(pose, joint, LOCAL))
        yaw = heading * headed - astray * (1.0 - headed / HEADING_SHARES[0])
        extra = tilt(yaw, -down * weight, roll * weight)
        # The twist is about the spine itself, so a hunched body still leans straight ahead.
        put(pose, joint, ROTATION, multiply(extra, multiply(rotation, turn(twist, 0.0, 0.0))))
