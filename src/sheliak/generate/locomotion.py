"""The clips of standing, moving and jumping.

They stay in place. `motion.rehearsal` makes travelling clips of them, in every direction.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.transforms import Floats
from ..motion.clip import Clip
from ..motion.humanoid import Humanoid
from ..motion.rehearsal.legs import put_legs
from ..motion.rehearsal.recording import in_place
from ..motion.skeleton import Skeleton
from ..motion.stride import WALK_SPEED
from .keyframes import Tracks, bake, shares_of

_BREATH, _STRIDE = 3.2, 0.8


def locomotion_clips(skeleton: Skeleton) -> dict[str, Clip]:
    def on_feet(seconds: float, tracks: Tracks, speed: float = 0.0, crouch: float = 0.0) -> Clip:
        return with_legs(skeleton, bake(skeleton, seconds, tracks, loop=True), speed, crouch)

    return {
        "idle": on_feet(_BREATH, _idle()),
        "walk": on_feet(_STRIDE, _walk(), WALK_SPEED),
        "run": on_feet(_STRIDE, _run(), 6.0),
        "crouch_idle": on_feet(_BREATH, _crouch_idle(), crouch=1.0),
        "crouch_walk": on_feet(_STRIDE, _crouch_walk(), 2.5, 1.0),
        "jump": bake(skeleton, 1.0, _JUMP, loop=True),
        "fall": bake(skeleton, 1.0, _FALL, loop=True),
        "land": with_legs(skeleton, bake(skeleton, 0.2, _LAND)),
    }


def _wave(seconds: float, cycles: int = 1, peak: float = 0.0) -> Floats:
    return np.cos(2 * np.pi * cycles * (shares_of(seconds) - peak))


def _rows(a: ArrayLike, b: ArrayLike, c: ArrayLike) -> Floats:
    return np.stack(np.broadcast_arrays(a, b, c), -1).astype(np.float64)


def _idle() -> Tracks:
    breath, sway = _wave(_BREATH), _wave(_BREATH, peak=0.3)
    return {
        "root": _rows(0.006 * sway, 0, -0.022 + 0.003 * breath),
        "hips": _rows(0, -2, -0.8 * sway),
        "spine": _rows(0, -1, 0.6 * sway),
        "chest": 1.5 + 1.3 * breath,
        "neck": -4 - 0.8 * breath,
        "head": _rows(1.5 * sway, 4, 0),
        "clavicle": _rows(0, 0, 1.2 * breath),
        "upper_arm": _rows(8, -7 - breath, 11),
        "forearm": 22 + 2 * breath,
    }


def _swinging_arms(reach: float, bend: float, pump: float) -> Tracks:
    swing = _wave(_STRIDE, peak=0.93)
    tracks = {}
    for side, forwards in (("left", -swing), ("right", swing)):
        tracks[f"upper_arm_{side}"] = _rows(10 + 8 * forwards, reach * (forwards - 0.2), 12)
        tracks[f"forearm_{side}"] = bend + pump * forwards
    return tracks


def _walk() -> Tracks:
    twist, stance = _wave(_STRIDE), _wave(_STRIDE, peak=0.27)
    return {
        **_swinging_arms(22, 28, 10),
        "root": _rows(-0.018 * stance, 0, -0.034 + 0.016 * _wave(_STRIDE, 2, 0.28)),
        "hips": _rows(-6 * twist, -2, 3 * stance),
        "spine": _rows(4 * twist, 0, -2 * stance),
        "chest": _rows(5 * twist, 1, -1.5 * stance),
        "head": _rows(-3 * twist, 1, 0),
    }


def _run() -> Tracks:
    twist, stance = _wave(_STRIDE, peak=0.9), _wave(_STRIDE, peak=0.12)
    bounce = _wave(_STRIDE, 2, 0.36)
    return {
        **_swinging_arms(46, 88, 18),
        "root": _rows(-0.012 * stance, -0.03, -0.066 + 0.026 * bounce),
        "hips": _rows(-10 * twist, -6, 3.5 * stance),
        "spine": _rows(7 * twist, -1 + 1.5 * bounce, -2 * stance),
        "chest": _rows(9 * twist, 1, -1.5 * stance),
        "neck": _rows(-3 * twist, 2 - 1.5 * bounce, 0),
        "head": _rows(-3 * twist, 3, 0),
    }


_HUNCHED: Tracks = {"neck": 14, "head": 16, "upper_arm": (15, 30, 16), "forearm": 70}


def _crouch_idle() -> Tracks:
    breath = _wave(_BREATH)
    return {
        **_HUNCHED,
        "root": _rows(0, -0.15, -0.52 + 0.003 * breath),
        "hips": -14,
        "spine": -12,
        "chest": -7 + breath,
    }


def _crouch_walk() -> Tracks:
    twist, stance = _wave(_STRIDE), _wave(_STRIDE, peak=0.22)
    return {
        **_HUNCHED,
        "root": _rows(-0.015 * stance, -0.22, -0.4 + 0.01 * _wave(_STRIDE, 2, 0.3)),
        "hips": _rows(-7 * twist, -25, 2 * stance),
        "spine": _rows(4 * twist, -12, -2 * stance),
        "chest": _rows(4 * twist, -5, 0),
    }


_JUMP: Tracks = {
    "hips": -5,
    "chest": 4,
    "thigh_left": (0, 68, 5),
    "shin_left": -92,
    "foot_left": -12,
    "thigh_right": (0, 8, 4),
    "shin_right": -52,
    "foot_right": -38,
    "upper_arm_left": (0, -28, 24),
    "upper_arm_right": (10, 36, 20),
    "forearm": 70,
}
_FALL: Tracks = {
    "hips": -3,
    "spine": -3,
    "head": -2,
    "thigh_left": {0: (0, 34, 9), 0.5: (0, 26, 10), 1: (0, 34, 9)},
    "shin_left": {0: -42, 0.5: -34, 1: -42},
    "thigh_right": {0: (-10, 6, 9), 0.5: (-10, 15, 8), 1: (-10, 6, 9)},
    "shin_right": {0: -36, 0.5: -46, 1: -36},
    "foot": -18,
    "upper_arm": {0: (0, 10, 44), 0.5: (0, 4, 52), 1: (0, 10, 44)},
    "forearm": 42,
}
# The animator plays as much of this as the landing was hard, and then back again.
_LAND: Tracks = {
    "root": {0: (0, -0.02, -0.2), 1: (0, -0.07, -0.3)},
    "hips": -12,
    "spine": -8,
    "neck": 6,
    "head": 6,
    "upper_arm": (10, 20, 24),
    "forearm": 55,
}


def with_legs(skeleton: Skeleton, clip: Clip, speed: float = 0.0, crouch: float = 0.0) -> Clip:
    """The clip, with legs that stand or step under its hips."""
    feet, seconds = in_place(speed, crouch, len(clip))
    rotations, roots = clip.rotations.copy(), clip.roots.copy()
    previous = np.arange(len(clip)) - 1
    previous[0] = len(clip) - 2 if clip.loop else 0
    put_legs(Humanoid(skeleton), rotations, roots, feet, previous)
    return replace(clip, rotations=rotations, roots=roots, seconds=seconds or clip.seconds)
