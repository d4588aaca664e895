"""A skeleton and its meshes, at a size that can be looked at."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sheliak.geometry.transforms import Floats
from sheliak.motion import Skeleton
from sheliak.motion.importing import ImportedMesh, MotionFile, rigid
from sheliak.motion.importing.meshes import inverses

from .bones import bone_mesh

_SIZES = (0.3, 5.0)


@dataclass(frozen=True, eq=False)
class Model:
    skeleton: Skeleton
    rest_world: Floats
    meshes: tuple[ImportedMesh, ...] = ()
    ends: Mapping[str, Floats] = field(default_factory=dict)

    @classmethod
    def of_file(cls, file: MotionFile) -> "Model":
        meshes = tuple(mesh for mesh in file.meshes if len(mesh.triangles))
        return cls(file.skeleton, file.rest_world, meshes, file.ends)

    @classmethod
    def of_skeleton(cls, skeleton: Skeleton) -> "Model":
        return cls(skeleton, skeleton.model_matrices(skeleton.rest_pose()))

    @cached_property
    def size(self) -> float:
        """Its longest side at rest, in metres."""
        points = [self.rest_world[:, 3, :3], *(m.posed(self.rest_world) for m in self.meshes)]
        return float(np.ptp(np.concatenate(points), axis=0).max()) or 1.0

    @property
    def scale(self) -> float:
        """The power of ten that it is drawn at: 1, unless it is tiny or huge."""
        if _SIZES[0] <= self.size <= _SIZES[1]:
            return 1.0
        return float(10.0 ** -round(np.log10(self.size / 1.2)))

    @cached_property
    def bones(self) -> ImportedMesh:
        return bone_mesh(self.skeleton, self.rest_world, self.ends, self.size)

    @cached_property
    def stretches(self) -> Floats:
        """Each joint's scale at rest, which a pose on the rigid skeleton lacks."""
        return self.rest_world @ inverses(rigid(self.rest_world))
