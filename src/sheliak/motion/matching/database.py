"""Frames of motion, end to end, each with its features."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...core import SheliakError, did_you_mean
from ...geometry import transforms
from ...geometry.transforms import Floats
from ..skeleton import Pose, Skeleton
from .features import scales_for
from .joints import find_joints
from .records import FRAME, LEG
from .settings import MatchSettings
from .takes import Flags, joint_positions, to_world, turned

if TYPE_CHECKING:
    from .index import SearchIndex

MAX_POSES = 20_000_000
"""Frames times joints."""
MAX_TAGS = 63


class ClipRange(NamedTuple):
    """The frames from `start` up to `stop`, which play one after another."""

    name: str
    start: int
    stop: int
    loop: bool
    mirrored: bool
    tags: tuple[str, ...]


class Skipped(NamedTuple):
    """Seconds of a clip that were left out, for a "fault", a "jump" or being "short"."""

    name: str
    start: float
    end: float
    reason: str


class Database:
    """Made by `build_database`. It never changes, so characters and threads can share it."""

    def __init__(
        self,
        skeleton: Skeleton,
        settings: MatchSettings,
        ranges: tuple[ClipRange, ...],
        skipped: tuple[Skipped, ...],
        rotations: Floats,
        origins: Floats,
        path: Floats,
        steps: Floats,
        contacts: Flags,
        raw_features: Floats,
    ) -> None:
        self.skeleton = skeleton
        self.settings = settings
        self.ranges = ranges
        self.skipped = skipped
        self.joints = find_joints(skeleton, settings)
        self.rotations = np.ascontiguousarray(rotations, np.float32)
        """N × J × 4, each in its parent's frame; the first joint's in root space."""
        self.origins = origins
        """N × 3: the first joint's position in root space."""
        self.path = path
        """N × 3: the root's x, y and yaw, in its own clip's world."""
        self.steps = steps
        """N × 3: how those change by the next frame."""
        self.contacts = contacts
        """N × 2: whether each foot is planted."""
        self.raw_features = raw_features
        self.velocities = turned(steps[:, :2], -path[:, 2]) * settings.rate
        """N × 2, in root space."""
        self.speeds: Floats = np.linalg.norm(self.velocities, axis=1)
        self.turn_rates = steps[:, 2] * settings.rate

        self.tags = tuple(sorted({tag for clip in ranges for tag in clip.tags}))
        if len(self.tags) > MAX_TAGS:
            raise SheliakError(f"a database has at most {MAX_TAGS} tags, not {len(self.tags)}")
        self._masks: dict[tuple[str, ...], int] = {}
        self._margin = max(round(settings.end_margin * settings.rate), 1)
        self.usable = np.ones(len(path), np.bool_)
        """Whether a search may land on each frame."""
        for clip in ranges:
            self.usable[max(clip.stop - self._margin, clip.start) : clip.stop] = clip.loop
        if not self.usable.any():
            raise SheliakError("every frame is too near to the end of its clip")
        self.mean: Floats = raw_features[self.usable].mean(0)
        self.scale = scales_for(raw_features[self.usable], settings)
        self.features = np.ascontiguousarray(self.normalise(raw_features), np.float32)

    def __len__(self) -> int:
        return len(self.path)

    def range_of(self, frame: int) -> ClipRange:
        return self.ranges[bisect_right(self.ranges, frame, key=lambda clip: clip.start) - 1]

    def pose(self, frame: int | slice) -> Pose:
        """In root space."""
        return Pose(self.rotations[frame].astype(np.float64), self.origins[frame].copy())

    def world_positions(self, clip: ClipRange) -> Floats:
        """F × J × 3: every joint along the clip's own path."""
        frames = slice(clip.start, clip.stop)
        return to_world(joint_positions(self.skeleton, self.pose(frames)), self.path[frames])

    def normalise(self, raw: ArrayLike) -> Floats:
        return (np.asarray(raw, np.float64) - self.mean) * self.scale

    def search(self, query: ArrayLike, tags: Iterable[str] = ()) -> tuple[int, float]:
        """The nearest usable frame that has all the tags, and its squared distance.

        The query is normalised. Of frames that tie, the first wins.
        """
        return self.index.search(query, self.mask_of(tags) if tags else 0)

    def search_many(
        self, queries: ArrayLike, tags: Iterable[str] = ()
    ) -> tuple[NDArray[np.int64], Floats]:
        return self.index.search_many(queries, self.mask_of(tags))

    def search_exhaustive(self, query: ArrayLike, tags: Iterable[str] = ()) -> tuple[int, float]:
        """The same answer as `search`, from looking at every frame."""
        return self.index.search_exhaustive(query, self.mask_of(tags))

    def mask_of(self, tags: Iterable[str]) -> int:
        """Tags as bits. Some clip must have them all."""
        key = (tags,) if isinstance(tags, str) else tuple(tags)
        if (mask := self._masks.get(key)) is None:
            for tag in key:
                if tag not in self.tags:
                    raise SheliakError(f"no clip has the tag {tag!r}{did_you_mean(tag, self.tags)}")
            if not any(set(key) <= set(c.tags) and self.usable[c.start] for c in self.ranges):
                raise SheliakError(f"no clip has all of the tags {', '.join(key)}")
            mask = self._masks[key] = self._bits(key)
        return mask

    def save(self, path: str | Path) -> None:
        from .files import save_database

        save_database(self, Path(path))

    @cached_property
    def index(self) -> "SearchIndex":
        from .index import SearchIndex

        return SearchIndex(self.features, usable=self.usable, masks=self.records["mask"])

    @cached_property
    def records(self) -> NDArray[Any]:
        """What the kernels read about each frame."""
        records = np.zeros(len(self), FRAME)
        records["next"] = np.arange(1, len(self) + 1)
        for clip in self.ranges:
            own = records[clip.start : clip.stop]
            own["start"], own["stop"], own["mask"] = clip.start, clip.stop, self._bits(clip.tags)
            own["next"][-1] = clip.start if clip.loop else clip.stop - 1
            own["ending"][-(self._margin // 2 + 1) :] = not clip.loop
        records["hips"] = self._hips_and_toes[:, 0, :2]
        records["velocity"], records["turn_rate"] = self.velocities, np.radians(self.turn_rates)
        records["origin"], records["contacts"] = self.origins, self.contacts
        return records

    @cached_property
    def legs(self) -> NDArray[Any]:
        """What the kernels read about each leg."""
        joints, offsets = self.joints, self.skeleton.offsets
        legs = np.zeros(2, LEG)
        legs["joints"] = np.column_stack((joints.thighs, joints.knees, joints.feet, joints.toes))
        legs["floor"] = self._hips_and_toes[:, 1:, 2].min(0)
        # A knee points away from where its shin folds to, or ahead if it never folds.
        shins = transforms.rotate(self.rotations[:, joints.knees], offsets[list(joints.feet)])
        ahead = self.skeleton.model_matrices(self.pose(0))[list(joints.thighs), :3, 1]
        forward = 1e-3 * ahead - shins.mean(0)
        thighs = transforms.normalised(offsets[list(joints.knees)])
        forward -= thighs * (forward * thighs).sum(1, keepdims=True)
        legs["forward"] = transforms.normalised(forward)
        return legs

    @cached_property
    def _hips_and_toes(self) -> Floats:
        wanted = (self.joints.hips, *self.joints.toes)
        return np.stack([self._positions_of(joint) for joint in wanted], 1)

    def _positions_of(self, joint: int) -> Floats:
        """N × 3, in root space. It turns only the joints above this one."""
        skeleton, points = self.skeleton, np.zeros((len(self), 3))
        while joint:
            offset, joint = skeleton.offsets[joint], skeleton.parents[joint]
            points = transforms.rotate(self.rotations[:, joint], points + offset)
        return points + self.origins

    def _bits(self, tags: tuple[str, ...]) -> int:
        return sum(1 << bit for bit, tag in enumerate(self.tags) if tag in tags)
