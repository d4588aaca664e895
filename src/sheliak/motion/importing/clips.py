"""A file's clips, sampled when asked."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...core import SheliakError
from ...geometry.transforms import Floats
from ..clip import Clip
from ..skeleton import Pose, Skeleton
from .conversion import Conversion
from .hierarchy import local_rotations, rigid
from .limits import MAX_NUMBER
from .source import Take

Frames = int | slice | Sequence[int] | NDArray[np.integer[Any]] | None

_FRAMES_AT_ONCE = 512


class MotionClip:
    """One animation of every joint, in frames at an even rate. It keeps no samples."""

    def __init__(
        self, path: Path, take: Take, skeleton: Skeleton, conversion: Conversion, first: int = 0
    ) -> None:
        self.name = take.name
        self.frames = take.frames - first
        self.rate = take.rate
        """Frames a second."""
        self.seconds = (self.frames - 1) / take.rate
        """From the first frame to the last."""
        self._path, self._take, self._first = path, take, first
        self._skeleton, self._conversion = skeleton, conversion

    def __repr__(self) -> str:
        return f"<MotionClip {self.name!r}: {self.frames} frames, {self.seconds:.2f} s>"

    def world(self, frames: Frames = None) -> Floats:
        """F × J × 4 × 4: each joint's matrix, with its animated translation and scale."""
        return self._gathered(self._numbers(frames))

    def world_at(self, times: ArrayLike) -> Floats:
        """As `world`, at any times in seconds. Beyond its ends, the clip holds still."""
        numbers = np.asarray(times, np.float64).reshape(-1) * self.rate
        if np.isnan(numbers).any():
            raise SheliakError(f"{self._path}: a time in the clip {self.name!r} is not a number")
        return self._gathered(np.clip(numbers, 0, self.frames - 1))

    def positions(self, frames: Frames = None) -> Floats:
        """F × J × 3."""
        numbers = self._numbers(frames)
        result = np.empty((len(numbers), len(self._skeleton), 3))
        for rows, world in self._batches(numbers):
            result[rows] = world[..., 3, :3]
        return result

    def clip(self, loop: bool = False) -> Clip:
        """On the file's rigid skeleton. A single frame is doubled, as a `Clip` needs two."""
        numbers = self._numbers(None if self.frames > 1 else [0, 0])
        rotations = np.empty((len(numbers), len(self._skeleton), 4))
        roots = np.empty((len(numbers), 3))
        for rows, world in self._batches(numbers):
            rotations[rows], roots[rows] = pose_of(self._skeleton, world)
        # q and -q are one rotation; whoever takes differences wants the nearer of the two.
        flips = np.where((rotations[1:] * rotations[:-1]).sum(-1, keepdims=True) < 0, -1.0, 1.0)
        rotations[1:] *= np.cumprod(flips, axis=0)
        return Clip(rotations, roots, self.seconds or 1 / self.rate, loop)

    def _numbers(self, frames: Frames) -> Floats:
        numbers = np.arange(self.frames, dtype=np.float64)
        if frames is None:
            return numbers
        try:
            return np.atleast_1d(numbers[list(frames) if isinstance(frames, tuple) else frames])
        except IndexError:
            raise SheliakError(
                f"{self._path}: the clip {self.name!r} has only frames 0 to {self.frames - 1}"
            ) from None

    def _gathered(self, numbers: Floats) -> Floats:
        result = np.empty((len(numbers), len(self._skeleton), 4, 4))
        for rows, world in self._batches(numbers):
            result[rows] = world
        return result

    def _batches(self, numbers: Floats) -> Iterator[tuple[slice, Floats]]:
        for start in range(0, len(numbers), _FRAMES_AT_ONCE):
            rows = slice(start, start + _FRAMES_AT_ONCE)
            with np.errstate(all="ignore"):
                world = self._conversion.matrices(self._take.sample(numbers[rows] + self._first))
            if not (np.abs(world) < MAX_NUMBER).all():
                raise SheliakError(
                    f"{self._path}: the clip {self.name!r} moves or scales a joint "
                    f"beyond {MAX_NUMBER:g}"
                )
            yield rows, world


def pose_of(skeleton: Skeleton, world: Floats) -> Pose:
    """The pose with these world rotations.

    A pose translates only its first joint, but many rigs move the hips under a root that stays on
    the floor. So the root goes wherever puts the trunk in its true place.
    """
    rotations = local_rotations(frames := rigid(world), skeleton.parents)
    joint = _trunk(skeleton.parents)
    root = frames[..., joint, 3, :3].copy()
    while joint:
        root -= skeleton.offsets[joint] @ frames[..., skeleton.parents[joint], :3, :3]
        joint = skeleton.parents[joint]
    return Pose(rotations, root)


def _trunk(parents: Sequence[int]) -> int:
    """The last joint that carries more than half of the skeleton."""
    carried = [1] * len(parents)
    for joint in range(len(parents) - 1, 0, -1):
        if 2 * carried[joint] > len(parents):
            return joint
        carried[parents[joint]] += carried[joint]
    return 0
