"""Holds a weapon along the aim, with both hands on it."""

from collections.abc import Mapping
from math import dist, exp
from typing import NamedTuple

from ..core import SheliakError, Triple, Vec3, did_you_mean
from .carrying import CARRIES
from .humanoid import Figure, Humanoid
from .mixer import Controls
from .rig import Socket
from .scalar import Quat, Spring, clamp, inverse, lerp, multiply, nlerp, place, rotate, turn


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
        self._body = body
        self._armed, self._aiming, self._pistol = Spring(18.0), Spring(24.0), Spring(20.0)
        self._recoil = Spring(32.0)
        self._style = _RIFLE
        self._left_hand, self._magazine = _RIFLE.left_hand, _RIFLE.magazine
        self._scale = (body.arms[1].upper + body.arms[1].lower) / _STANDARD_ARM
        # A body too broad for its hands to meet holds the weapon out in its right one.
        self._side_hold = sockets["side_hold"].offset if "side_hold" in sockets else None
        self._wrists: list[tuple[Triple, Quat]] = []
        for name in ("left_grip", "weapon"):
            _, (x, y, z), rotation = sockets[name]
            back = inverse(rotation)
            if name == "left_grip":
                back = multiply(_LEFT_HAND_TURN, back)
            self._wrists.append((rotate(back, (-x, -y, -z)), back))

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

    def pose_arms(self, figure: Figure, pitch: float, controls: Controls) -> None:
        body, style = self._body, self._style
        weights = (self.armed * controls.left_grip, self.armed * controls.right_grip)
        # Blending curves that are all 1 can give a hair less.
        weights = (min(weights[0] + 1e-9, 1.0), min(weights[1] + 1e-9, 1.0))
        if self._side_hold:
            weights = (0.0, weights[1])
        for side, clavicle in enumerate(body.clavicles):
            if self.armed:
                local, forward = figure.local[clavicle], _SHOULDERS_FORWARD[side]
                figure.local[clavicle] = nlerp(local, forward, weights[side])
            figure.follow(clavicle)
        if not self.armed:
            for arm in body.arms:
                figure.follow_limb(arm)
            return

        aim = turn(0.0, pitch)
        x, y, z = lerp(style.grip, style.aimed_grip, self.aiming)
        # Aiming steeply, the weapon moves out and away so that it clears the chest.
        steep = pitch * pitch / 8100.0
        x, y = x + 0.03 * steep, y + style.clearance * steep
        scale = self._scale
        if self._side_hold:
            x, y, z = (part / scale for part in self._side_hold)
        offset = (
            (x + controls.weapon_x) * scale,
            (y + controls.weapon_y - style.kick_back * self.recoil) * scale,
            (z + controls.weapon_z) * scale,
        )
        left_arm, right_arm = body.arms
        left_shoulder = figure.locate(left_arm.root)
        base = lerp(left_shoulder, figure.locate(right_arm.root), 1.0 if self._side_hold else 0.5)
        origin = place(base, aim, offset)
        raised = controls.weapon_pitch + style.kick_pitch * self.recoil
        weapon = multiply(aim, turn(controls.weapon_yaw, raised, controls.weapon_roll))

        ((wx, wy, wz), left_hand), (right_wrist, right_hand) = self._wrists
        x, y, z = lerp(self._left_hand, self._magazine, controls.magazine)
        left = place(origin, weapon, (x + wx, y + wy, z + wz - controls.pull))
        right = place(origin, weapon, right_wrist)
        # Where the left arm is too short, the weapon comes to it.
        length, distance = _STRETCH * (left_arm.upper + left_arm.lower), dist(left, left_shoulder)
        if distance > length:
            shift = (Vec3(*left_shoulder) - left) * (1.0 - length / distance)
            left, right = shift + left, shift * weights[0] + right
        elbows = rotate(aim, _ELBOWS[0]), rotate(aim, _ELBOWS[1])
        figure.reach(left_arm, left, multiply(weapon, left_hand), elbows[0], weights[0])
        figure.reach(right_arm, right, multiply(weapon, right_hand), elbows[1], weights[1])


def _between(pistol: float) -> _Style:
    if pistol <= 0.0 or pistol >= 1.0:
        return _PISTOL if pistol > 0.5 else _RIFLE
    points = (lerp(a, b, pistol) for a, b in zip(_RIFLE[:4], _PISTOL[:4], strict=True))
    numbers = (a + (b - a) * pistol for a, b in zip(_RIFLE[4:], _PISTOL[4:], strict=True))
    return _Style._make((*points, *numbers))
