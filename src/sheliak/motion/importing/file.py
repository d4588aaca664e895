"""All that was read from one motion file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ...core import SheliakError, did_you_mean
from ...geometry.transforms import Floats
from ..skeleton import Pose, Skeleton
from .clips import MotionClip
from .detection import Detected
from .meshes import ImportedMesh


@dataclass(frozen=True, eq=False, repr=False)
class MotionFile:
    """In metres, with Z up. The body still faces where the file had it: most often -Y."""

    path: Path
    format: str
    skeleton: Skeleton
    """Rigid: any scale at rest is part of its offsets."""
    rest: Pose
    rest_world: Floats
    """J × 4 × 4, with the file's scale."""
    ends: Mapping[str, Floats]
    """A BVH's End Sites, each in the frame of the joint that it is named after."""
    clips: Mapping[str, MotionClip]
    meshes: tuple[ImportedMesh, ...]
    t_pose: Pose | None
    """The reference pose that came before the motion, and is no longer part of the clip."""
    t_pose_world: Floats | None
    detected: Detected
    warnings: tuple[str, ...]

    @property
    def joints(self) -> tuple[str, ...]:
        return self.skeleton.names

    @property
    def parents(self) -> tuple[int, ...]:
        return self.skeleton.parents

    def clip(self, name: str | None = None) -> MotionClip:
        """The clip of this name, or else the first."""
        if not self.clips:
            raise SheliakError(f"{self.path}: there are no clips in this file")
        if name is None:
            return next(iter(self.clips.values()))
        if name not in self.clips:
            hint = did_you_mean(name, self.clips)
            raise SheliakError(f"{self.path}: there is no clip {name!r}{hint}")
        return self.clips[name]

    def __repr__(self) -> str:
        return f"<MotionFile {self.path}: {len(self.joints)} joints, {len(self.clips)} clips>"
