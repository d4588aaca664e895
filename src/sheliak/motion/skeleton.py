"""Skeletons and their poses."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core import SheliakError, did_you_mean
from ..geometry import transforms
from ..geometry.transforms import Floats


class Pose(NamedTuple):
    """One pose, or a batch of them along leading axes."""

    rotations: Floats
    """J × 4: each joint's rotation in its parent's frame."""
    root: Floats
    """The first joint's position."""

    def blended(self, other: "Pose", weight: float, mask: Floats | None = None) -> "Pose":
        """Part of the way to `other`. A mask scales the weight for each joint."""
        weights = np.full(1, weight) if mask is None else mask * weight
        rotations = transforms.nlerp(self.rotations, other.rotations, weights)
        return Pose(rotations, self.root + (other.root - self.root) * weights[0])


@dataclass(frozen=True, eq=False)
class Skeleton:
    """A tree of joints: one root, and parents before their children."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    """-1 for the root."""
    offsets: Floats
    """J × 3: each joint's position in its parent's frame; the root's, at rest."""

    def __post_init__(self) -> None:
        count = len(self.names)
        if not count or len(self.parents) != count or self.offsets.shape != (count, 3):
            raise SheliakError("a skeleton needs joints, each with a name, a parent and an offset")
        if len(set(self.names)) != count:
            raise SheliakError("a skeleton's joints need different names")
        if not np.isfinite(self.offsets).all():
            raise SheliakError("a skeleton's offsets must be finite")
        for joint, parent in enumerate(self.parents):
            if not (0 <= parent < joint if joint else parent == -1):
                raise SheliakError(f"the joint {self.names[joint]!r} must come after its parent")

    def __len__(self) -> int:
        return len(self.names)

    def index(self, name: str) -> int:
        if name not in self.names:
            raise SheliakError(f"there is no joint {name!r}{did_you_mean(name, self.names)}")
        return self.names.index(name)

    def rest_pose(self) -> Pose:
        return Pose(np.tile(transforms.IDENTITY, (len(self), 1)), self.offsets[0].copy())

    def mask(self, *roots: str) -> Floats:
        """1 for these joints and all below them, 0 for the rest."""
        weights = np.zeros(len(self))
        weights[[self.index(name) for name in roots]] = 1.0
        for joint, parent in enumerate(self.parents[1:], 1):
            weights[joint] = max(weights[joint], weights[parent])
        return weights

    def model_matrices(self, pose: Pose) -> Floats:
        """Forward kinematics: each joint's 4 × 4 in model space, for row vectors."""
        matrices = transforms.to_matrices(pose.rotations, self.offsets)
        matrices[..., 0, 3, :3] = pose.root
        for joint, parent in enumerate(self.parents[1:], 1):
            matrices[..., joint, :, :] = matrices[..., joint, :, :] @ matrices[..., parent, :, :]
        return matrices

    def inverse_rest_matrices(self) -> Floats:
        """The inverse binds of a mesh that was made in the rest pose."""
        return np.asarray(np.linalg.inv(self.model_matrices(self.rest_pose())), np.float64)
