"""Clips: poses sampled at an even rate."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..core import SheliakError
from ..geometry import transforms
from ..geometry.transforms import Floats
from .skeleton import Pose


@dataclass(frozen=True, eq=False)
class Clip:
    """The first frame is at 0 and the last at `seconds`, so a loop's last repeats its first."""

    rotations: Floats
    """F × J × 4, each in its parent's frame."""
    roots: Floats
    """F × 3: the first joint's position."""
    seconds: float
    loop: bool = False
    curves: Mapping[str, Floats] = field(default_factory=dict)
    """Named numbers, with a value for each frame."""

    def __post_init__(self) -> None:
        shape = self.rotations.shape
        if len(shape) != 3 or shape[0] < 2 or shape[2] != 4 or self.roots.shape != (shape[0], 3):
            raise SheliakError("a clip needs two or more frames, each with rotations and a root")
        if any(curve.shape != shape[:1] for curve in self.curves.values()):
            raise SheliakError("a clip's curves need a value for each frame")
        arrays = (self.rotations, self.roots, *self.curves.values())
        if not (0 < self.seconds < np.inf and all(np.isfinite(array).all() for array in arrays)):
            raise SheliakError("a clip needs a length above 0, and finite numbers")

    def __len__(self) -> int:
        return len(self.rotations)

    def locate(self, time: float) -> tuple[int, float]:
        """The frame at or before `time`, and how far it is from there to the next."""
        share = time / self.seconds
        last = len(self.rotations) - 1
        position = (share % 1.0 if self.loop else min(max(share, 0.0), 1.0)) * last
        frame = min(int(position), last - 1)
        return frame, position - frame

    def sample(self, time: float) -> Pose:
        frame, share = self.locate(time)
        rotations = transforms.nlerp(self.rotations[frame], self.rotations[frame + 1], share)
        return Pose(rotations, self.roots[frame] * (1 - share) + self.roots[frame + 1] * share)

    def curve(self, name: str, time: float) -> float:
        """A curve's value; 0 if the clip has no such curve."""
        if (values := self.curves.get(name)) is None:
            return 0.0
        frame, share = self.locate(time)
        return float(values[frame] * (1 - share) + values[frame + 1] * share)
