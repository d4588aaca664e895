"""Holds a weapon along the aim, with both hands on it."""

from collections.abc import Mapping
from math import exp, sqrt
from typing import NamedTuple

import numpy as np

from ..core import SheliakError, Triple, did_you_mean
from ..core.kernels import kernel
from ..geometry.transforms import Floats
from .carrying import CARRIES
from .controls import Controls
from .humanoid import Humanoid
from .rig import Socket
from .scalar import Spring, clamp, inverse, lerp, multiply, nlerp, place, rotate, turn
from .working_pose import (
    EXTRA,
    LOCAL,
    LOWER,
    ROOT,
    ROWS,
    TRIPLE,
    UPPER,
    arm_rows,
    follow,
    locate,
    point_at,
    put,
    quat_at,
    reach,
)


class _Style(NamedTuple):
    grip: Triple
    """The right hand, from midway between the shoulders, looking level."""
    aimed_grip: Triple
    left_hand: Triple
    """In the weapon's frame, as is `magazine`, unless the input gives its own."""
    magazine: Triple
    chest_yaw: float
    kick_back: float
    kick_pitch: float
    clearance: float


_RIFLE = _Style(
    grip=(0.215, 0.25, -0.115),
    aimed_grip=(0.17, 0.235, -0.035),
    left_hand=(0.0, 0.3, 0.0),
    magazine=(0.0, 0.135, -0.07),
    chest_yaw=-34.0,
    kick_back=0.03,
    kick_pitch=1.8,
    clearance=0.04,
)
_PISTOL = _Style(
    grip=(0.17, 0.47, -0.03),
    aimed_grip=(0.11, 0.51, 0.07),
    left_hand=(-0.02, 0.012, -0.026),
    magazine=(-0.01, -0.02, -0.1),
    chest_yaw=-18.0,
    kick_back=0.04,
    kick_pitch=9.0,
    clearance=-0.07,
)
STYLES = {"rifle": _RIFLE, "pistol": _PISTOL, "unarmed": _RIFLE}

_ELBOWS = ((-0.55, -0.1, -0.85), (0.42, -0.25, -0.85))
_STRETCH = 0.97
# The styles are for an arm of this length, from shoulder to wrist.
_STANDARD_ARM = 0.57
_SHOULDERS_FORWARD = (turn(-14.0, 0.0), turn(4.0, 0.0))
# The left hand comes at the weapon from the side.
_LEFT_HAND_TURN = turn(-28.0, 0.0)


class Holding:
    def __init__(self, body: Humanoid, sockets: Mapping[str, Socket]) -> None:
        self.armed = 0.0
        self.aiming = 0.0
        self.chest_yaw = 0.0
        self.recoil = 0.0
        self._arms = arm_rows(body)
        self._armed, self._aiming, self._pistol = Spring(18.0), Spring(24.0), Spring(20.0)
        self._recoil = Spring(32.0)
        self._style = _RIFLE
        self._left_hand, self._magazine = _RIFLE.left_hand, _RIFLE.magazine
        self._scale = (body.arms[1].upper + body.arms[1].lower) / _STANDARD_ARM
        # A body too broad for its hands to meet holds the weapon out in its right one.
        self._side_hold = sockets["side_hold"].offset if "side_hold" in sockets else None
        wrists = []
        for name in ("left_grip", "weapon"):
            _, (x, y, z), rotation = sockets[name]
            back = inverse(rotation)
            if name == "left_grip":
                back = multiply(_LEFT_HAND_TURN, back)
            wrists.append((*rotate(back, (-x, -y, -z)), *back))
        self._wrists = np.array(wrists)
        """Each one's place and rotation, in the frame of its grip."""

    def kick(self, strength: float) -> None:
        self._recoil.knock(clamp(strength, 0.0, max(0.0, 3.0 - self._recoil.value)))

    def update(
        self, dt: float, hold: str, aiming: bool, left_hand: Triple | None, magazine: Triple | None
    ) -> None:
        if hold in CARRIES:
            hold = "unarmed"
        elif hold not in STYLES:
            hint = did_you_mean(hold, (*STYLES, *CARRIES))
            raise SheliakError(f"there is no hold style {hold!r}{hint}")
        self.armed = clamp(self._armed.follow(float(hold != "unarmed"), dt))
        self.aiming = self._aiming.follow(float(aiming), dt)
        self.recoil = self._recoil.follow(0.0, dt)
        if hold != "unarmed":
            self._pistol.follow(float(hold == "pistol"), dt)
            style, ease = STYLES[hold], 1.0 - exp(-18.0 * dt)
            self._left_hand = lerp(self._left_hand, left_hand or style.left_hand, ease)
            self._magazine = lerp(self._magazine, magazine or style.magazine, ease)
        self._style = _between(self._pistol.value)
        self.chest_yaw = 0.0 if self._side_hold else self._style.chest_yaw * self.armed

    def pose_arms(self, pose: Floats, pitch: float, controls: Controls) -> None:
        style, scale, armed, side_hold = self._style, self._scale, self.armed, self._side_hold
        # Blending curves that are all 1 can give a hair less.
        left_weight = min(armed * controls.left_grip + 1e-9, 1.0) if armed else 0.0
        right_weight = min(armed * controls.right_grip + 1e-9, 1.0) if armed else 0.0
        x, y, z = lerp(style.grip, style.aimed_grip, self.aiming)
        # Aiming steeply, the weapon moves out and away so that it clears the chest.
        steep = pitch * pitch / 8100.0
        x, y = x + 0.03 * steep, y + style.clearance * steep
        if side_hold:
            left_weight = 0.0
            x, y, z = (part / scale for part in side_hold)
        left_x, left_y, left_z = lerp(self._left_hand, self._magazine, controls.magazine)
        _pose_arms(
            pose,
            self._arms,
            self._wrists,
            (left_weight, right_weight),
            pitch,
            1.0 if side_hold else 0.5,
            (
                (x + controls.weapon_x) * scale,
                (y + controls.weapon_y - style.kick_back * self.recoil) * scale,
                (z + controls.weapon_z) * scale,
            ),
            controls.weapon_yaw,
            controls.weapon_pitch + style.kick_pitch * self.recoil,
            controls.weapon_roll,
            (left_x, left_y, left_z - controls.pull),
        )


@kernel(f"void({ROWS}, {ROWS}, {ROWS}, UniTuple(f8, 2), f8, f8, {TRIPLE}, f8, f8, f8, {TRIPLE})")
def _pose_arms(
    pose: Floats,
    arms: Floats,
    wrists: Floats,
    weights: tuple[float, float],
    pitch: float,
    rightward: float,
    offset: Triple,
    weapon_yaw: float,
    weapon_pitch: float,
    weapon_roll: float,
    left_grip: Triple,
) -> None:
    """The weapon is at `offset` from a point that is `rightward` of the way between shoulders."""
    for side in range(2):
        clavicle, forward = int(arms[side, EXTRA]), _SHOULDERS_FORWARD[side]
        put(pose, clavicle, LOCAL, nlerp(quat_at(pose, clavicle, LOCAL), forward, weights[side]))
        follow(pose, clavicle)
    aim, shoulder = turn(0.0, pitch, 0.0), locate(pose, int(arms[0, ROOT]))
    origin = place(lerp(shoulder, locate(pose, int(arms[1, ROOT])), rightward), aim, offset)
    weapon = multiply(aim, turn(weapon_yaw, weapon_pitch, weapon_roll))
    left = place(place(origin, weapon, left_grip), weapon, point_at(wrists, 0, 0))
    hands = (left, place(origin, weapon, point_at(wrists, 1, 0)))
    # Where the left arm is too short, the weapon comes to it.
    x, y, z = shoulder[0] - left[0], shoulder[1] - left[1], shoulder[2] - left[2]
    length, distance = _STRETCH * (arms[0, UPPER] + arms[0, LOWER]), sqrt(x * x + y * y + z * z)
    short = 1.0 - length / distance if distance > length else 0.0
    for side in range(2):
        hand, shift = hands[side], short * weights[0] if side else short
        hand = (hand[0] + x * shift, hand[1] + y * shift, hand[2] + z * shift)
        turned, elbow = multiply(weapon, quat_at(wrists, side, 3)), rotate(aim, _ELBOWS[side])
        reach(pose, arms[side], hand, turned, elbow, weights[side])


def _between(pistol: float) -> _Style:
    if pistol <= 0.0 or pistol >= 1.0:
        return _PISTOL if pistol > 0.5 else _RIFLE
    points = (lerp(a, b, pistol) for a, b in zip(_RIFLE[:4], _PISTOL[:4], strict=True))
    numbers = (a + (b - a) * pistol for a, b in zip(_RIFLE[4:], _PISTOL[4:], strict=True))
    return _Style._make((*points, *numbers))
