"""The kernel that adds aim, stance, lean and jolts to the hips, spine and head."""

from math import atan2, degrees, sqrt
from typing import Any

from ..core.kernels import kernel
from ..geometry.transforms import Floats
from .humanoid import HEADING_SHARES, HUNCH_SHARES
from .scalar import multiply, rotate, tilt, turn
from .working_pose import LOCAL, POSITION, ROTATION, ROWS, put, quat_at

# For the hips, spine, chest, neck and head in turn, the share of each effect that reaches it.
_PITCH_SHARES = (0.05, 0.25, 0.5, 0.68, 0.88)
_STANCE_SHARES = (0.55, 0.78, 1.0, 0.5, 0.06)
_LEAN_SHARES = (0.7, 1.0, 1.0, 0.7, 0.35)
_JOLT_SHARES = (0.1, 0.5, 1.0, 1.2, 1.4)


@kernel(f"void({ROWS}, f8[::1], i8[::1]{', f8' * 12})")
def turn_torso(
    pose: Floats,
    mixed: Floats,
    torso: Any,
    weight: float,
    pitch: float,
    right: float,
    forward: float,
    jolt_right: float,
    jolt_forward: float,
    heading: float,
    replaced: float,
    hunch: float,
    stance: float,
    square: float,
    sighting: float,
) -> None:
    """Begin a pose from a mixer's row. `replaced` is how far a montage has only the spine."""
    end = 4 * len(pose)
    for joint in range(len(pose)):
        w, x, y, z = mixed[4 * joint : 4 * joint + 4]
        size = max(sqrt(w * w + x * x + y * y + z * z), 1e-12)
        local = (w / size, x / size, y / size, z / size)
        put(pose, joint, LOCAL, local)
        put(pose, joint, ROTATION, local)
        put(pose, joint, POSITION, (mixed[end], mixed[end + 1], mixed[end + 2]))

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
