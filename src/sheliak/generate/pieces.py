"""Painted pieces of mesh, and how to move, mirror and join them."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core import Triple
from ..geometry.transforms import Floats, from_angles, normalised, to_matrices
from ..motion.rig import ColouredMesh

_M = TypeVar("_M", bound=ColouredMesh)


class Paint(NamedTuple):
    colour: Triple
    gloss: float = 0.4
    team: float = 0.0
    glow: float = 0.0


def painted(points: ArrayLike, triangles: ArrayLike, paint: Paint) -> ColouredMesh:
    """A piece that is smooth wherever its triangles share vertices."""
    positions = np.asarray(points, np.float64).reshape(-1, 3)
    faces = np.asarray(triangles, np.int32).reshape(-1, 3)
    a, b, c = positions[faces.T]
    areas = np.cross(b - a, c - a)
    solid = np.abs(areas).sum(1) > 1e-12
    used, renumbered = np.unique(faces[solid], return_inverse=True)
    faces = renumbered.reshape(-1, 3).astype(np.int32)
    normals = np.zeros((len(used), 3))
    np.add.at(normals, faces, areas[solid, None])
    return ColouredMesh(
        positions=positions[used].astype(np.float32),
        normals=normalised(normals).astype(np.float32),
        colours=np.full((len(used), 3), paint.colour, np.float32),
        team=np.full(len(used), paint.team, np.float32),
        glow=np.full(len(used), paint.glow, np.float32),
        gloss=np.full(len(used), paint.gloss, np.float32),
        triangles=faces,
    )


def grid_triangles(rows: int, columns: int, *, closed: bool = False) -> NDArray[np.int64]:
    """Facing a viewer for whom rows go up and columns go left. `closed` joins the sides."""
    index = np.arange(rows * columns).reshape(rows, columns)
    if closed:
        index = np.hstack((index, index[:, :1]))
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return np.stack((a, b, c, a, c, d), -1).reshape(-1, 3)


def faceted_band(lower: Floats, upper: Floats) -> tuple[Floats, NDArray[np.int64]]:
    """Separate quads between two loops, wound as `grid_triangles` winds a closed grid."""
    quads = np.stack((lower, upper, np.roll(upper, -1, 0), np.roll(lower, -1, 0)), 1)
    triangles = 4 * np.arange(len(lower))[:, None] + np.array((0, 1, 2, 0, 2, 3))
    return quads.reshape(-1, 3), triangles.reshape(-1, 3)


def joined(pieces: Iterable[_M]) -> _M:
    parts: Sequence[_M] = list(pieces)
    arrays = {
        field.name: np.concatenate([getattr(part, field.name) for part in parts])
        for field in fields(parts[0])
    }
    starts = np.cumsum([0] + [len(part.positions) for part in parts[:-1]])
    arrays["triangles"] += np.repeat(starts, [len(part.triangles) for part in parts])[:, None]
    return type(parts[0])(**arrays)


def moved(piece: _M, position: Triple = (0, 0, 0), angles: Triple = (0, 0, 0)) -> _M:
    """Turned by yaw, pitch and roll about the origin, and then moved."""
    if any(angles):
        matrix = to_matrices(from_angles(angles))[:3, :3].astype(np.float32)
        piece = replace(piece, positions=piece.positions @ matrix, normals=piece.normals @ matrix)
    return replace(piece, positions=piece.positions + np.array(position, np.float32))


def scaled(piece: _M, factors: Triple) -> _M:
    scale = np.array(factors, np.float32)
    return replace(
        piece,
        positions=piece.positions * scale,
        normals=normalised(piece.normals / scale).astype(np.float32),
        triangles=piece.triangles[:, ::-1] if scale.prod() < 0 else piece.triangles,
    )


def mirrored(piece: _M) -> _M:
    return scaled(piece, (-1, 1, 1))


def paired(piece: _M) -> _M:
    """The piece and its mirror image."""
    return joined((piece, mirrored(piece)))
