"""Blends an overlay's clip over a finished pose."""

from math import isfinite

from ..core import SheliakError
from ..geometry.transforms import Floats, inverse, multiply
from .overlay import Overlay
from .scalar import clamp
from .skeleton import Pose, Skeleton

# An overlay that is taken away at once fades out over this long.
_FADE_SECONDS = 0.2


class Covering:
    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self._parents = list(skeleton.parents[1:])
        self._weight = 0.0
        self.pose = skeleton.rest_pose()

    def update(self, dt: float, overlay: Overlay | None) -> float:
        """How much of the body is the overlay's."""
        if overlay is None:
            self._weight = max(0.0, self._weight - dt / _FADE_SECONDS)
            return self._weight
        clip, time, weight = overlay
        if not isfinite(time + weight):
            raise SheliakError("an overlay's time and weight must be finite")
        if clip.rotations.shape[1] != len(self._skeleton):
            raise SheliakError("an overlay's clip is for another skeleton")
        self.pose, self._weight = clip.sample(time), clamp(weight)
        return self._weight

    def over(self, rotations: Floats, root: Floats) -> Floats:
        """The joints' matrices, given the model-space rotations of the pose underneath."""
        local = rotations.copy()
        local[1:] = multiply(inverse(rotations[self._parents]), rotations[1:])
        return self._skeleton.model_matrices(Pose(local, root).blended(self.pose, self._weight))
