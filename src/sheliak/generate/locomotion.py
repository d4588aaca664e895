"""The clips of standing, moving and jumping.

Their legs come from the animator's own gait, going forwards; it steps other ways as it runs.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..geometry import transforms
from ..geometry.transforms import Floats
from ..motion.clip import Clip
from ..motion.gait import WALK_SPEED, Gait
from ..motion.humanoid import Figure, Humanoid
from ..motion.skeleton import Skeleton
from .keyframes import Tracks, bake, shares_of

_BREATH, _STRIDE = 3.2, 0.8
_CYCLES_TO_SETTLE = 3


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
    body = Humanoid(skeleton)
    gait = Gait(body)
    gait.stand(crouch)
    velocity = speed * body.scale
    steps = len(clip) - 1
    dt = 0.0
    if speed:
        gait.update(1.0, 0.0, velocity, 0.0, crouch, crouch)
        gait.phase = 0.0
        # A hair over, so that the left foot has landed as each cycle ends.
        dt = (1.0 + 1e-9) / (gait.cadence * steps)
        for _ in range(_CYCLES_TO_SETTLE * steps):
            gait.update(dt, 0.0, velocity, 0.0, crouch, crouch)

    model, roots = [], []
    for local, root in zip(clip.rotations.tolist(), clip.roots.tolist(), strict=True):
        figure = Figure(body, local, root)
        gait.pose_legs(figure, 1.0, dt or 1.0)
        model.append(figure.rotations)
        roots.append(figure.positions[0])
        gait.update(dt, 0.0, velocity, 0.0, crouch, crouch)
    if clip.loop:
        model[-1], roots[-1] = model[0], roots[0]
    posed, rotations = np.array(model), clip.rotations.copy()
    legs = np.flatnonzero(skeleton.mask("thigh_left", "thigh_right"))
    parents = np.array(skeleton.parents)[legs]
    rotations[:, legs] = transforms.multiply(transforms.inverse(posed[:, parents]), posed[:, legs])
    return Clip(rotations, np.array(roots), dt * steps or clip.seconds, clip.loop)
