"""Fits keyframes to a skeleton."""

from collections.abc import Callable
from itertools import pairwise
from math import ceil

import numpy as np

from ..core import Triple
from ..geometry import transforms
from ..geometry.transforms import Floats, from_angles
from .anatomy import HIPS_HEIGHT, IN_FIST
from .clip import Clip
from .humanoid import SIDES, Figure, Humanoid, Limb
from .keyframes import Ease, Keyframe, Keyframes
from .scalar import Quat, inverse, multiply, place, rotate, turn
from .skeleton import Skeleton

FRAME_RATE = 30
# A short clip is a quick one, and needs its frames closer together.
_FEWEST_FRAMES = 32

_EASES: dict[Ease, Callable[[Floats], Floats]] = {
    "smooth": lambda s: s * s * (3.0 - 2.0 * s),
    "linear": lambda s: s,
    "in": lambda s: s * s,
    "out": lambda s: 1.0 - (1.0 - s) ** 3,
}
_MIRRORS = {"left": (-1.0, 1.0, 1.0), "right": (1.0, 1.0, -1.0)}
_AT_EASE = {"upper_arm": (8.0, -7.0, 11.0), "forearm": (0.0, 22.0, 0.0)}
_STANDING = (0.12, 0.0, 0.0)
_SOFT_KNEES = (0.0, 0.0, -0.02)
_ZERO = (0.0, 0.0, 0.0)


class _Tracks:
    """A value for each frame, of anything that keys can give."""

    def __init__(self, keyframes: Keyframes) -> None:
        self._keys = keyframes.keys
        spans = max(ceil(keyframes.seconds * FRAME_RATE), _FEWEST_FRAMES)
        self.times = np.linspace(0.0, keyframes.seconds, spans + 1)

    def of(self, read: Callable[[Keyframe], Triple | None], default: Triple = _ZERO) -> Floats:
        given = [(key, value) for key in self._keys if (value := read(key)) is not None]
        values = np.tile(np.array(given[0][1] if given else default, float), (len(self.times), 1))
        for (before, start), (after, end) in pairwise(given):
            share = np.clip((self.times - before.time) / (after.time - before.time), 0.0, 1.0)
            values += _EASES[after.ease](share)[:, None] * np.subtract(end, start)
        return values

    def target(self, field: str, side: str, default: Triple = _ZERO) -> Floats:
        return self.of(
            lambda k: getattr(k, field).get(side, getattr(k, field).get("both")), default
        )

    def angles(self, joint: str) -> Floats:
        pair, _, side = joint.rpartition("_")
        if side not in SIDES:
            return self.of(lambda key: key.turn.get(joint))
        angles = self.of(lambda k: k.turn.get(joint, k.turn.get(pair)), _AT_EASE.get(pair, _ZERO))
        return angles * _MIRRORS[side]


def bake(keyframes: Keyframes, skeleton: Skeleton) -> Clip:
    """A leg that no key turns keeps its foot where `step` has it, or else under the body."""
    tracks, body = _Tracks(keyframes), Humanoid(skeleton)
    size = float(skeleton.offsets[0, 2]) / HIPS_HEIGHT
    local = from_angles(np.stack([tracks.angles(name) for name in skeleton.names], 1))
    roots = skeleton.offsets[0] + size * tracks.of(lambda key: key.shift, _SOFT_KNEES)
    figures = [
        Figure(body, rotations, root)
        for rotations, root in zip(local.tolist(), roots.tolist(), strict=True)
    ]
    for figure in figures:
        for joint in range(1, len(skeleton)):
            figure.follow(joint)

    rest = skeleton.model_matrices(skeleton.rest_pose())[:, 3, :3]
    curves = {"aim": np.full(len(figures), keyframes.aim)}
    for side, arm, leg, outwards in zip(SIDES, body.arms, body.legs, (-1.0, 1.0), strict=True):
        if keyframes.targets("reach", side):
            for figure, reach in zip(figures, tracks.target("reach", side).tolist(), strict=True):
                _reach(figure, arm, outwards, *reach)
        elif not keyframes.turns(side, "upper_arm", "forearm"):
            # An arm that the clip leaves alone goes on holding what it held.
            curves[f"{side}_grip"] = np.ones(len(figures))
        if keyframes.targets("grip", side):
            grips = from_angles(tracks.target("grip", side) * _MIRRORS[side]).tolist()
            for figure, grip in zip(figures, grips, strict=True):
                figure.rotations[arm.end] = multiply(grip, inverse(IN_FIST))
        if not keyframes.turns(side, "thigh", "shin"):
            steps = tracks.target("step", side, _STANDING) * size
            # Wider hips stand wider.
            steps[:, 0] += max(abs(rest[leg.root, 0]) - _STANDING[0] * size, 0.0)
            ankles = steps * (outwards, 1.0, 1.0) + (0.0, 0.0, rest[leg.end, 2])
            for figure, ankle in zip(figures, ankles.tolist(), strict=True):
                _step(figure, leg, ankle)

    posed = np.array([figure.rotations for figure in figures])
    for joint in (joint for limb in (*body.arms, *body.legs) for joint in limb[:3]):
        parent = posed[:, skeleton.parents[int(joint)]]
        local[:, int(joint)] = transforms.multiply(transforms.inverse(parent), posed[:, int(joint)])
    local[:, 0] = transforms.multiply(from_angles(tracks.of(lambda key: key.spin)), local[:, 0])
    return Clip(local, roots, keyframes.seconds, curves=curves)


def _reach(
    figure: Figure, arm: Limb, outwards: float, yaw: float, pitch: float, share: float
) -> None:
    towards = turn(yaw * outwards, pitch)
    wrist = place(figure.positions[arm.root], towards, (0.0, share * (arm.upper + arm.lower), 0.0))
    elbow = rotate(towards, (0.6 * outwards, 0.0, -1.0))
    figure.reach(arm, wrist, towards, elbow, 1.0)
    figure.follow(arm.end)


def _step(figure: Figure, leg: Limb, ankle: Triple) -> None:
    """The foot's own `turn` is then in the body's frame, and the knee points along it."""
    foot: Quat = figure.local[leg.end]
    figure.reach(leg, ankle, foot, rotate(foot, (0.0, 1.0, 0.4)), 1.0)
