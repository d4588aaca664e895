"""Holds a weapon along the aim, with both hands on it."""

from collections.abc import Mapping
from math import exp, sqrt
from typing import NamedTuple

from ..core import SheliakError, Triple, did_you_mean
from ..core.kernels import subkernel
from ..geometry.transforms import Floats
from .carrying import CARRIES
from .controls import Controls
from .humanoid import Humanoid
from .records import Record, chase, knock, quat, record, spring, triple
from .rig import Socket
from .scalar import clamp, inverse, lerp, multiply, nlerp, place, rotate, turn
from .working_pose import (
    EXTRA,
    LOCAL,
    LOWER,
    ROOT,
    UPPER,
    follow,
    locate,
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

_ORIGIN = (0.0, 0.0, 0.0)
# A wrist's place and rotation, in the frame of its grip.
_WRIST = record(place=_ORIGIN, rotation=(1.0, 0.0, 0.0, 0.0))
HOLDING = record(
    # The body. One too broad for its hands to meet holds the weapon out in its right one.
    scale=1.0,
    left_wrist=_WRIST,
    right_wrist=_WRIST,
    one_handed=0.0,
    side_hold=_ORIGIN,
    # What it is to hold.
    wants_weapon=0.0,
    wants_pistol=0.0,
    wanted_left_hand=_ORIGIN,
    wanted_magazine=_ORIGIN,
    # How it holds it now.
    armed=spring(18.0),
    aiming=spring(24.0),
    pistol=spring(20.0),
    recoil=spring(32.0),
    left_hand=_RIFLE.left_hand,
    magazine=_RIFLE.magazine,
    chest_yaw=0.0,
)


class Holding:
    """Tells `state`, a `HOLDING`, what the kernels need to know."""

    def __init__(self, state: Record, body: Humanoid, sockets: Mapping[str, Socket]) -> None:
        self._state = state
        state["scale"] = (body.arms[1].upper + body.arms[1].lower) / _STANDARD_ARM
        if "side_hold" in sockets:
            state["one_handed"], state["side_hold"] = True, sockets["side_hold"].offset
        for wrist, name in (("left_wrist", "left_grip"), ("right_wrist", "weapon")):
            _, (x, y, z), rotation = sockets[name]
            back = inverse(rotation)
            if name == "left_grip":
                back = multiply(_LEFT_HAND_TURN, back)
            state[wrist] = (rotate(back, (-x, -y, -z)), back)

    def kick(self, strength: float) -> None:
        recoil = self._state["recoil"]
        knock(recoil, clamp(strength, 0.0, max(0.0, 3.0 - recoil["value"])))

    def hold(self, hold: str, left_hand: Triple | None, magazine: Triple | None) -> None:
        if hold in CARRIES:
            hold = "unarmed"
        elif hold not in STYLES:
            hint = did_you_mean(hold, (*STYLES, *CARRIES))
            raise SheliakError(f"there is no hold style {hold!r}{hint}")
        state, style = self._state, STYLES[hold]
        state["wants_weapon"], state["wants_pistol"] = hold != "unarmed", hold == "pistol"
        state["wanted_left_hand"] = left_hand or style.left_hand
        state["wanted_magazine"] = magazine or style.magazine


@subkernel
def _between(rifle: float, pistol: float, share: float) -> float:
    return rifle + (pistol - rifle) * share


@subkernel
def settle_hold(state: Record, aiming: float, dt: float) -> float:
    """Gives how far the body is armed."""
    armed = clamp(chase(state.armed, state.wants_weapon, dt), 0.0, 1.0)
    chase(state.aiming, aiming, dt)
    chase(state.recoil, 0.0, dt)
    if state.wants_weapon:
        chase(state.pistol, state.wants_pistol, dt)
        ease = 1.0 - exp(-18.0 * dt)
        for axis in range(3):
            state.left_hand[axis] += (state.wanted_left_hand[axis] - state.left_hand[axis]) * ease
            state.magazine[axis] += (state.wanted_magazine[axis] - state.magazine[axis]) * ease
    yaw = _between(_RIFLE.chest_yaw, _PISTOL.chest_yaw, clamp(state.pistol.value, 0.0, 1.0))
    state.chest_yaw = 0.0 if state.one_handed else yaw * armed
    return armed


@subkernel
def _grip(state: Record, pistol: float, pitch: float, controls: Controls) -> Triple:
    """The right hand, from the shoulders, in the frame of the aim."""
    level = lerp(_RIFLE.grip, _PISTOL.grip, pistol)
    x, y, z = lerp(level, lerp(_RIFLE.aimed_grip, _PISTOL.aimed_grip, pistol), state.aiming.value)
    # Aiming steeply, the weapon moves out and away so that it clears the chest.
    steep, scale = pitch * pitch / 8100.0, state.scale
    x, y = x + 0.03 * steep, y + _between(_RIFLE.clearance, _PISTOL.clearance, pistol) * steep
    if state.one_handed:
        x, y, z = state.side_hold[0] / scale, state.side_hold[1] / scale, state.side_hold[2] / scale
    back = _between(_RIFLE.kick_back, _PISTOL.kick_back, pistol) * state.recoil.value
    x, y, z = x + controls.weapon_x, y + controls.weapon_y - back, z + controls.weapon_z
    return x * scale, y * scale, z * scale


@subkernel
def pose_arms(
    state: Record, pose: Floats, arms: Floats, armed: float, pitch: float, controls: Controls
) -> None:
    # Blending curves that are all 1 can give a hair less.
    weights = (
        min(armed * controls.left_grip + 1e-9, 1.0) if armed and not state.one_handed else 0.0,
        min(armed * controls.right_grip + 1e-9, 1.0) if armed else 0.0,
    )
    for side in range(2):
        clavicle, forward = int(arms[side, EXTRA]), _SHOULDERS_FORWARD[side]
        put(pose, clavicle, LOCAL, nlerp(quat_at(pose, clavicle, LOCAL), forward, weights[side]))
        follow(pose, clavicle)
    aim, shoulder = turn(0.0, pitch, 0.0), locate(pose, int(arms[0, ROOT]))
    chest = lerp(shoulder, locate(pose, int(arms[1, ROOT])), 1.0 if state.one_handed else 0.5)
    pistol = clamp(state.pistol.value, 0.0, 1.0)
    origin = place(chest, aim, _grip(state, pistol, pitch, controls))
    kick = _between(_RIFLE.kick_pitch, _PISTOL.kick_pitch, pistol) * state.recoil.value
    tipped = turn(controls.weapon_yaw, controls.weapon_pitch + kick, controls.weapon_roll)
    weapon = multiply(aim, tipped)
    x, y, z = lerp(triple(state.left_hand), triple(state.magazine), controls.magazine)
    left_grip = place(origin, weapon, (x, y, z - controls.pull))
    left = place(left_grip, weapon, triple(state.left_wrist.place))
    hands = (left, place(origin, weapon, triple(state.right_wrist.place)))
    # Where the left arm is too short, the weapon comes to it.
    x, y, z = shoulder[0] - left[0], shoulder[1] - left[1], shoulder[2] - left[2]
    length, distance = _STRETCH * (arms[0, UPPER] + arms[0, LOWER]), sqrt(x * x + y * y + z * z)
    short = 1.0 - length / distance if distance > length else 0.0
    for side in range(2):
        hand, shift = hands[side], short * weights[0] if side else short
        hand = (hand[0] + x * shift, hand[1] + y * shift, hand[2] + z * shift)
        wrist = state.right_wrist if side else state.left_wrist
        turned, elbow = multiply(weapon, quat(wrist.rotation)), rotate(aim, _ELBOWS[side])
        reach(pose, arms[side], hand, turned, elbow, weights[side])
