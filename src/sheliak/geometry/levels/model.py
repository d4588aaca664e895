"""What a level's file holds."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sheliak.core import Triple

from ..mesh import Mesh
from ..transforms import Floats, normalised

NO_MATERIAL = "default"


@dataclass(frozen=True)
class Paint:
    """A material as its file describes it. Colours are linear, and pictures still encoded."""

    colour: Triple = (1.0, 1.0, 1.0)
    opacity: float = 1.0
    emission: Triple = (0.0, 0.0, 0.0)
    roughness: float = 0.8
    picture: bytes | None = field(default=None, repr=False)
    emission_picture: bytes | None = field(default=None, repr=False)
    alpha: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    cutoff: float = 0.5
    two_sided: bool = False


@dataclass(frozen=True, eq=False)
class Skin:
    """The triangles of one node that share a material."""

    material: str
    positions: Floats
    triangles: NDArray[np.int32]
    normals: Floats | None = None
    uvs: Floats | None = None
    """From the picture's top left corner."""
    colours: Floats | None = None
    """Linear red, green, blue and opacity."""

    def moved(self, matrix: Floats) -> "Skin":
        """A mirror turns triangles inside out, so they are wound back."""
        turn = matrix[:3, :3]
        mirrored = np.linalg.det(turn) < 0
        # The cofactors, unlike the inverse, exist for a mesh that is scaled flat.
        for_normals = np.cross(turn[[1, 2, 0]], turn[[2, 0, 1]]) * (-1 if mirrored else 1)
        return replace(
            self,
            positions=self.positions @ turn + matrix[3, :3],
            triangles=self.triangles[:, ::-1] if mirrored else self.triangles,
            normals=None if self.normals is None else normalised(self.normals @ for_normals),
        )

    def mesh(self, material: str) -> Mesh:
        return Mesh.of(self.positions, self.triangles, material)


@dataclass(frozen=True)
class Light:
    sun: bool
    colour: Triple
    intensity: float
    """Lux for a sun, and otherwise candela."""
    cone: float = 180.0
    """Degrees from a spotlight's axis to its edge."""


@dataclass(frozen=True, eq=False)
class LevelNode:
    name: str
    parent: int
    """Its place among the file's nodes, where parents come first; or -1."""
    matrix: Floats
    """Its rows are its right, forward and up, as long as its scale, and then its position."""
    properties: dict[str, Any] = field(default_factory=dict)
    skins: tuple[Skin, ...] = ()
    fov: float | None = None
    """A camera's, in degrees across."""
    light: Light | None = None

    @property
    def aim(self) -> Floats:
        """Where a camera looks or a light shines."""
        return normalised(self.matrix[1, :3])


@dataclass(frozen=True, eq=False)
class LevelFile:
    nodes: tuple[LevelNode, ...]
    paints: dict[str, Paint]
    """By material. Empty unless it was read to be drawn."""
    material_properties: dict[str, dict[str, Any]]
    files: tuple[Path, ...]
    """Those that were read."""
    warnings: tuple[str, ...]


def to_level(up: str, scale: float) -> Floats:
    """From a file's frame to the level's."""
    matrix = np.eye(4)
    if up == "y":
        matrix[1:3, 1:3] = ((0, 1), (-1, 0))
    matrix[:3, :3] *= scale
    return matrix
