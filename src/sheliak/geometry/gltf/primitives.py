"""A glTF mesh's primitives, as triangles."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import transforms
from ..transforms import Floats
from .accessors import Accessors
from .fields import Field
from .materials import Material

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_MAX_INFLUENCE_SETS = 8


class Primitive(NamedTuple):
    positions: Floats
    normals: Floats
    uvs: Floats | None
    colours: Floats | None
    triangles: NDArray[np.int32]
    influences: tuple[NDArray[np.int64], Floats] | None
    """For each vertex, four or more indices into its skin's joints, and their weights."""


def size_of(accessors: Accessors, primitive: Field) -> tuple[int, int]:
    """Its vertices and triangles, without reading them. Points and lines have no triangles."""
    mode = primitive["mode"].choice(range(7), _TRIANGLES)
    if mode < _TRIANGLES or not primitive["attributes"]["POSITION"]:
        return 0, 0
    vertices = accessors.count(primitive["attributes"]["POSITION"])
    corners = accessors.count(primitive["indices"]) if primitive["indices"] else vertices
    if mode == _TRIANGLES and corners % 3:
        raise primitive.error(f"has {corners:,} corners, which is not a multiple of 3")
    return vertices, corners // 3 if mode == _TRIANGLES else max(corners - 2, 0)


def read_primitive(accessors: Accessors, primitive: Field, material: Material) -> Primitive:
    attributes = primitive["attributes"]
    positions = accessors.floats(attributes["POSITION"], "VEC3")

    def attribute(name: str) -> Field:
        field = attributes[name]
        if (count := accessors.count(field)) != len(positions):
            raise field.error(f"has {count:,} elements, but POSITION has {len(positions):,}")
        return field

    triangles = _triangles(accessors, primitive, len(positions))
    if attributes["NORMAL"]:
        normals = transforms.normalised(accessors.floats(attribute("NORMAL"), "VEC3"))
    else:
        normals = smooth_normals(positions, triangles)
    uvs = colours = influences = None
    if attributes[name := f"TEXCOORD_{material.uv_set}"]:
        uvs = accessors.floats(attribute(name), "VEC2")
        uvs = uvs @ material.uv_matrix[:2] + material.uv_matrix[2]
    if attributes["COLOR_0"]:
        given = accessors.floats(attribute("COLOR_0"), "VEC3", "VEC4", fractions=True)
        colours = np.ones((len(given), 4))
        colours[:, : given.shape[1]] = given
    if sets := [n for n in range(_MAX_INFLUENCE_SETS) if attributes[f"JOINTS_{n}"]]:
        joints = [accessors.indices(attribute(f"JOINTS_{n}"), "VEC4") for n in sets]
        weights = [
            accessors.floats(attribute(f"WEIGHTS_{n}"), "VEC4", fractions=True) for n in sets
        ]
        influences = np.hstack(joints), np.hstack(weights)
    return Primitive(positions, normals, uvs, colours, triangles, influences)


def smooth_normals(positions: Floats, triangles: NDArray[Any]) -> Floats:
    a, b, c = positions[triangles.T]
    faces = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    sums = [np.bincount(triangles.ravel(), part, len(positions)) for part in faces.T]
    return transforms.normalised(np.stack(sums, -1))


def _triangles(accessors: Accessors, primitive: Field, vertices: int) -> NDArray[np.int32]:
    corners = np.arange(vertices)
    if indices := primitive["indices"]:
        corners = accessors.indices(indices, "SCALAR")[:, 0]
        if corners.max() >= vertices:
            raise indices.error(f"names vertex {corners.max():,}, but there are {vertices:,}")
    mode = primitive["mode"].integer(_TRIANGLES)
    if mode != _TRIANGLES:
        n = np.arange(len(corners) - 2)
        picks = (n, n + 1 + n % 2, n + 2 - n % 2) if mode == _STRIP else (n + 1, n + 2, n * 0)
        corners = corners[np.stack(picks, -1)]
    return corners.reshape(-1, 3).astype(np.int32)
