"""Where a clip takes each joint of a standard body, for sockets to look up."""

from collections.abc import Sequence

import numpy as np

from ..core import Triple
from ..geometry.transforms import from_matrices
from .anatomy import make_skeleton
from .baking import bake
from .keyframes import Keyframes
from .montage import Montage
from .scalar import Quat, lerp, multiply, nlerp, place, smoothstep
from .skeleton import Pose

Frame = tuple[Triple, Quat]

_SKELETON = make_skeleton((1.0, 1.0, 1.0))
_UNTURNED = (1.0, 0.0, 0.0, 0.0)
_RESTS: dict[str, Triple] = dict(
    zip(
        _SKELETON.names,
        _SKELETON.model_matrices(_SKELETON.rest_pose())[:, 3, :3].tolist(),
        strict=True,
    )
)
_UPPER = {name for name, up in zip(_SKELETON.names, _SKELETON.mask("spine"), strict=True) if up}


class JointPaths:
    """The hips are in the body's frame and the rest in the hips', so that slots can be layered."""

    def __init__(self, keyframes: Keyframes) -> None:
        self._clip = clip = bake(keyframes, _SKELETON)
        self._matrices = _SKELETON.model_matrices(Pose(clip.rotations, clip.roots))
        self._matrices[:, 1:] = self._matrices[:, 1:] @ np.linalg.inv(self._matrices[:, :1])
        self._frames: dict[str, list[Frame]] = {}

    def at(self, joint: str, share: float) -> Frame:
        if (frames := self._frames.get(joint)) is None:
            matrices = self._matrices[:, _SKELETON.index(joint)]
            positions, rotations = matrices[:, 3, :3].tolist(), from_matrices(matrices).tolist()
            frames = self._frames[joint] = list(zip(positions, rotations, strict=True))
        index, on = self._clip.locate(share * self._clip.seconds)
        return _blend(frames[index], frames[index + 1], on)


def carried(
    joint: str, point: Triple, showing: Sequence[tuple[Montage, float]]
) -> tuple[Triple, Quat, float, float]:
    """Where montages take a point that rides a joint, and how they turn it.

    Then how much of the aim, and of the legs' own stance, they leave.
    They are faded and layered as a window's mixer does it.
    """
    (x, y, z), standing = _RESTS[joint], _RESTS["hips"]
    hips: Frame = (standing, _UNTURNED)
    own: Frame = ((x - standing[0], y - standing[1], z - standing[2]), _UNTURNED)
    aim = legs = 1.0
    for montage, time in showing:
        if (keyframes := montage.keyframes) is None:
            continue
        fade = time / montage.blend_in if montage.blend_in else 1.0
        if montage.blend_out and not montage.hold:
            fade = min(fade, (montage.seconds - time) / montage.blend_out)
        weight, share, full = smoothstep(fade), time / montage.seconds, montage.slot == "full"
        aim += (keyframes.aim - aim) * weight
        if full:
            legs *= 1.0 - weight
            hips = _blend(hips, keyframes.paths.at("hips", share), weight)
        if joint in _UPPER or (full and joint != "hips"):
            own = _blend(own, keyframes.paths.at(joint, share), weight)
    position = place(*hips, place(*own, (point[0] - x, point[1] - y, point[2] - z)))
    return position, multiply(hips[1], own[1]), aim, legs


def _blend(a: Frame, b: Frame, weight: float) -> Frame:
    return b if weight >= 1.0 else (lerp(a[0], b[0], weight), nlerp(a[1], b[1], weight))
