"""Triangle meshes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles, counter-clockwise seen from outside, each with a named material."""

    vertices: NDArray[np.float64]
    """N × 3."""
    triangles: NDArray[np.int32]
    """M × 3 indices of vertices."""
    material_ids: NDArray[np.int32]
    """For each triangle, an index into `materials`."""
    materials: tuple[str, ...]

    @classmethod
    def of(cls, vertices: ArrayLike, triangles: ArrayLike, material: str = "default") -> "Mesh":
        """A mesh of one material."""
        faces = np.array(triangles, np.int32).reshape(-1, 3)
        points = np.array(vertices, np.float64).reshape(-1, 3)
        return cls(points, faces, np.zeros(len(faces), np.int32), (material,))

    @classmethod
    def joined(cls, meshes: Iterable["Mesh"]) -> "Mesh":
        parts = list(meshes) or [cls.of([], [])]
        materials = tuple(dict.fromkeys(name for part in parts for name in part.materials))
        offsets = np.cumsum([0] + [len(part.vertices) for part in parts[:-1]])
        triangles = [part.triangles + offset for part, offset in zip(parts, offsets, strict=True)]
        places = {name: place for place, name in enumerate(materials)}
        ids = [np.array([places[n] for n in p.materials])[p.material_ids] for p in parts]
        return cls(
            np.concatenate([part.vertices for part in parts]),
            np.concatenate(triangles).astype(np.int32),
            np.concatenate(ids).astype(np.int32),
            materials,
        )

    @property
    def corners(self) -> NDArray[np.float64]:
        """M × 3 × 3: each triangle's points."""
        return self.vertices[self.triangles]
