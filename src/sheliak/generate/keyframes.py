"""Bakes keyed joint angles into clips."""

from collections.abc import Mapping

import numpy as np

from ..geometry.transforms import Floats, from_angles
from ..motion.clip import Clip
from ..motion.controls import Controls
from ..motion.humanoid import SIDES
from ..motion.skeleton import Skeleton
from .splines import spline

FRAME_RATE = 30

Value = float | tuple[float, float, float]
Track = Value | Mapping[float, Value] | Floats
"""A constant, keys by share of the clip's length, or a row for each frame."""
Tracks = Mapping[str, Track]
"""By the name of a joint, of a pair of joints (`thigh`), of a control, or `root`.

A joint's value is its yaw, pitch and roll, or its pitch alone. Pitch swings a limb forwards and the
spine backwards. On either side, a limb's yaw turns it inwards and its roll lifts it outwards.
"""


def shares_of(seconds: float) -> Floats:
    """How far through a clip of this length each frame is."""
    return np.linspace(0.0, 1.0, round(seconds * FRAME_RATE) + 1)


def bake(skeleton: Skeleton, seconds: float, tracks: Tracks, *, loop: bool = False) -> Clip:
    shares = shares_of(seconds)
    angles = np.zeros((len(shares), len(skeleton), 3))
    roots = np.tile(skeleton.offsets[0], (len(shares), 1))
    curves = {}
    # A pair's track comes before those of its sides, which replace it.
    for name in sorted(tracks, key=len):
        values = _sampled(tracks[name], shares)
        if name in Controls._fields:
            curves[name] = values[:, 1]
        elif name == "root":
            roots += values * skeleton.offsets[0, 2]
        else:
            pair = f"{name}_{SIDES[0]}" in skeleton.names
            for joint in [f"{name}_{side}" for side in SIDES] if pair else [name]:
                signs = {"left": (-1, 1, 1), "right": (1, 1, -1)}.get(joint.rpartition("_")[2], 1)
                angles[:, skeleton.index(joint)] = values * signs
    return Clip(from_angles(angles), roots, seconds, loop, curves)


def _sampled(track: Track, shares: Floats) -> Floats:
    if isinstance(track, np.ndarray):
        return track if track.ndim == 2 else track[:, None] * (0.0, 1.0, 0.0)
    keys = track if isinstance(track, Mapping) else {0.0: track}
    values = [value if isinstance(value, tuple) else (0, value, 0) for value in keys.values()]
    return spline(list(keys), values, shares, ease=True)
