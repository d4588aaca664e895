"""The mannequin's joints and sockets, at the standard height."""

from collections.abc import Sequence

import numpy as np

from ..core import Triple
from .rig import Socket
from .scalar import turn
from .skeleton import Skeleton

HEIGHT = 1.8
ARM_X, LEG_X = 0.215, 0.098
SHOULDER, ELBOW, WRIST = 1.445, 1.15, 0.875
HIP, KNEE, ANKLE = 0.96, 0.52, 0.09
BALL_Y = 0.125
GRIP = (-0.012, 0.0, -0.082)
"""The middle of the right fist, from its wrist."""
# A weapon's grip is raked, so the barrel is not quite in line with the hand.
IN_FIST = turn(0.0, -76.0)
HIPS_HEIGHT = 0.99

_TRUNK = (("hips", HIPS_HEIGHT), ("spine", 1.1), ("chest", 1.26), ("neck", 1.51), ("head", 1.6))
_RIGHT_SIDE = (
    ("clavicle", "chest", (0.04, 0.0, SHOULDER)),
    ("upper_arm", "clavicle", (ARM_X, 0.0, SHOULDER)),
    ("forearm", "upper_arm", (ARM_X, 0.0, ELBOW)),
    ("hand", "forearm", (ARM_X, 0.0, WRIST)),
    ("thigh", "hips", (LEG_X, 0.0, HIP)),
    ("shin", "thigh", (LEG_X, 0.0, KNEE)),
    ("foot", "shin", (LEG_X, 0.0, ANKLE)),
    ("toe", "foot", (LEG_X, BALL_Y, 0.025)),
)
LIMB_JOINTS = tuple(name for name, _, _ in _RIGHT_SIDE)
"""Without their sides."""
JOINTS = (
    *(name for name, _ in _TRUNK),
    *(f"{name}_{side}" for side in ("left", "right") for name in LIMB_JOINTS),
)


def tail_joints(path: Sequence[Triple]) -> list[str]:
    return [f"tail_{number}" for number in range(1, len(path))]


def make_skeleton(scale: Triple, tail: Sequence[Triple] = ()) -> Skeleton:
    names = [name for name, _ in _TRUNK]
    parents = list(range(-1, len(names) - 1))
    places = [(0.0, 0.0, height) for _, height in _TRUNK]
    for side, sign in (("left", -1), ("right", 1)):
        for name, parent, (x, y, z) in _RIGHT_SIDE:
            parents.append(names.index(parent if parent in names else f"{parent}_{side}"))
            names.append(f"{name}_{side}")
            places.append((sign * x, y, z))
    for index, name in enumerate(tail_joints(tail)):
        parents.append(len(names) - 1 if index else 0)
        names.append(name)
        places.append(tail[index])
    offsets = np.array(places) * scale
    offsets[1:] -= offsets[parents[1:]]
    return Skeleton(tuple(names), tuple(parents), offsets)


def make_sockets(scale: Triple) -> dict[str, Socket]:
    def at(x: float, y: float, z: float) -> Triple:
        return x * scale[0], y * scale[1], z * scale[2]

    return {
        "weapon": Socket("hand_right", at(*GRIP), IN_FIST),
        "left_grip": Socket("hand_left", at(-GRIP[0], *GRIP[1:]), IN_FIST),
        "head": Socket("head", at(0.0, 0.0, 0.09)),
        "chest": Socket("chest", at(0.0, 0.0, 0.09)),
        "back": Socket("chest", at(0.0, -0.2, 0.1)),
    }
