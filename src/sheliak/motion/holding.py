"""Holds a weapon along the aim, with both hands on it."""

from collections.abc import Mapping
from math import exp
from typing import NamedTuple

from ..core import SheliakError, Triple, did_you_mean
from .humanoid import Figure, Humanoid
from .mixer import Controls
from .rig import Socket
from .scalar import Quat, Spring, clamp, inverse, lerp, multiply, nlerp, place, rotate, turn


class _Style(NamedTuple):
    grip: Triple
    """The right hand, from midway between the shoulders, looking level."""
    aimed_grip: Triple
    left_hand: Triple
    """In the weapon's frame, unless the input gives one."""
    magazine: Triple
    chest_yaw: float
    kick_back: float
    kick_pitch: float


_RIFLE = _Style(
    (0.2, 0.235, -0.125),
    (0.16, 0.225, -0.035),
    (0.0, 0.3, 0.0),
    (0.0, 0.135, -0.07),
    -34,
    0.03,
    1.8,
)
_PISTOL = _Style(
    (0.13, 0.47, -0.05),
    (0.08, 0.53, 0.06),
    (-0.02, 0.012, -0.026),
    (-0.01, -0.02, -0.1),
    -16,
    0.04,
    9,
)
STYLES = {"rifle": _RIFLE, "pistol": _PISTOL, "unarmed": _RIFLE}

_ELBOWS = ((-0.55, -0.1, -0.85), (0.75, -0.25, -0.6))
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
        self._left_hand = _RIFLE.left_hand
        self._wrists: list[tuple[Triple, Quat]] = []
        for name in ("left_grip", "weapon"):
            _, (x, y, z), rotation = sockets[name]
            back = inverse(rotation)
            if name == "left_grip":
                back = multiply(_LEFT_HAND_TURN, back)
            self._wrists.append((rotate(back, (-x, -y, -z)), back))

    def kick(self, strength: float) -> None:
        self._recoil.knock(clamp(strength, 0.0, max(0.0, 3.0 - self._recoil.value)))

    def update(self, dt: float, hold: str, aiming: bool, left_hand: Triple | None) -> None:
        if hold not in STYLES:
            raise SheliakError(f"there is no hold style {hold!r}{did_you_mean(hold, STYLES)}")
        self.armed = clamp(self._armed.follow(float(hold != "unarmed"), dt))
        self.aiming = self._aiming.follow(float(aiming), dt)
        self.recoil = self._recoil.follow(0.0, dt)
        if hold != "unarmed":
            self._pistol.follow(float(hold == "pistol"), dt)
            wanted = left_hand or STYLES[hold].left_hand
            self._left_hand = lerp(self._left_hand, wanted, 1.0 - exp(-18.0 * dt))
        self._style = _between(self._pistol.value)
        self.chest_yaw = self._style.chest_yaw * self.armed

    def pose_arms(self, figure: Figure, pitch: float, controls: Controls) -> None:
        body, style = self._body, self._style
        weights = (self.armed * controls.left_grip, self.armed * controls.right_grip)
        # Blending curves that are all 1 can give a hair less.
        weights = (min(weights[0] + 1e-9, 1.0), min(weights[1] + 1e-9, 1.0))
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
        scale = body.scale
        offset = (
            (x + controls.weapon_x) * scale,
            (y + controls.weapon_y - style.kick_back * self.recoil) * scale,
            (z + controls.weapon_z) * scale,
        )
        shoulders = lerp(figure.locate(body.arms[0].root), figure.locate(body.arms[1].root), 0.5)
        origin = place(shoulders, aim, offset)
        raised = controls.weapon_pitch + style.kick_pitch * self.recoil
        weapon = multiply(aim, turn(controls.weapon_yaw, raised, controls.weapon_roll))

        x, y, z = lerp(self._left_hand, style.magazine, controls.magazine)
        grips = (place(origin, weapon, (x, y, z - controls.pull)), origin)
        for side, (wrist, hand) in enumerate(self._wrists):
            target, elbow = place(grips[side], weapon, wrist), rotate(aim, _ELBOWS[side])
            figure.reach(body.arms[side], target, multiply(weapon, hand), elbow, weights[side])


def _between(pistol: float) -> _Style:
    if pistol <= 0.0 or pistol >= 1.0:
        return _PISTOL if pistol > 0.5 else _RIFLE
    points = (lerp(a, b, pistol) for a, b in zip(_RIFLE[:4], _PISTOL[:4], strict=True))
    numbers = (a + (b - a) * pistol for a, b in zip(_RIFLE[4:], _PISTOL[4:], strict=True))
    return _Style._make((*points, *numbers))
