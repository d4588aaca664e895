"""Soft solids: ellipsoids, rings, and horns that taper along a curve."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ..core import Triple
from ..geometry.transforms import Floats, normalised
from ..motion.rig import ColouredMesh
from .pieces import Paint, grid_triangles, joined, painted
from .splines import spline


def ellipsoid(size: Triple, paint: Paint, sides: int = 8) -> ColouredMesh:
    """Centred on the origin."""
    rows = max(2, round(sides * 0.6) - 1)
    tilt = np.linspace(np.pi, 0.0, rows + 2)[1:-1, None]
    around = np.arange(sides) * 2 * np.pi / sides
    x, y, z = np.sin(tilt) * np.sin(around), np.sin(tilt) * np.cos(around), np.cos(tilt)
    loops = np.stack(np.broadcast_arrays(x, y, z), -1)
    points, triangles = _capped(loops, np.array((0.0, 0.0, -1.0)), np.array((0.0, 0.0, 1.0)))
    return painted(points * size / 2, triangles, paint)


def ring(size: Triple, radius: float, paint: Paint, sides: int = 8) -> ColouredMesh:
    """A level hoop that fills `size`, of a cord that is `radius` thick from side to side."""
    around = np.arange(sides) * 2 * np.pi / sides
    section = np.arange(5)[:, None] * 2 * np.pi / 5
    inset = radius * (np.cos(section) - 1.0)
    x, y = (size[0] / 2 + inset) * np.sin(around), (size[1] / 2 + inset) * np.cos(around)
    points = np.stack(np.broadcast_arrays(x, y, size[2] / 2 * np.sin(section)), -1)
    return painted(points, grid_triangles(6, sides, closed=True) % (5 * sides), paint)


def horn(
    path: Sequence[Triple],
    radii: Sequence[float],
    paints: Sequence[Paint],
    sides: int = 8,
    flat: float = 1.0,
) -> ColouredMesh:
    """A curve through `path`. It has as many even bands as `paints`, from its root."""
    keys = distances_along(np.array(path, np.float64))
    least = 1 if len(path) == 2 else 2 * (len(path) - 1)
    per_band = -(-least // len(paints))
    along = np.linspace(0.0, keys[-1], per_band * len(paints) + 1)
    centres = spline(keys, path, along)
    widths = spline(np.linspace(0.0, keys[-1], len(radii)), np.array(radii)[:, None], along)
    tangents = normalised(np.gradient(centres, axis=0))
    across = _carried(tangents)
    around = np.arange(sides)[:, None] * 2 * np.pi / sides
    spokes = across[:, None] * np.cos(around)
    spokes = spokes + np.cross(across, tangents)[:, None] * np.sin(around) * flat
    loops = centres[:, None] + spokes * widths[:, None]
    ends = centres[[0, -1]] + tangents[[0, -1]] * widths[[0, -1]] * ((-0.4,), (0.6,))
    pieces, start = [], 0
    for paint, run in groupby(paints):
        end = start + per_band * len(list(run))
        root, tip = ends[0] if start == 0 else None, ends[1] if end == len(along) - 1 else None
        pieces.append(painted(*_capped(loops[start : end + 1], root, tip), paint))
        start = end
    return joined(pieces)


def distances_along(path: Floats) -> Floats:
    return np.concatenate(([0.0], np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()))


def _carried(tangents: Floats) -> Floats:
    """A direction across each tangent, which does not twist from one to the next."""
    across = np.empty_like(tangents)
    side = np.cross((0.0, 1.0, 0.0), tangents[0]) if abs(tangents[0, 1]) < 0.7 else np.eye(3)[0]
    for index, tangent in enumerate(tangents):
        across[index] = side = normalised(side - tangent * (side @ tangent))
    return across


def _capped(loops: Floats, root: Floats | None, tip: Floats | None) -> tuple[Floats, Floats]:
    """A wall through the loops, drawn to a point at each end that is given."""
    rows, sides, _ = loops.shape
    points, triangles = [loops.reshape(-1, 3)], [grid_triangles(rows, sides, closed=True)]
    loop = np.arange(sides)
    for end, edge in ((root, loop), (tip, loop[::-1] + (rows - 1) * sides)):
        if end is not None:
            apex = np.full(sides, sum(map(len, points)))
            triangles.append(np.column_stack((apex, edge, np.roll(edge, -1))))
            points.append(end[None])
    return np.vstack(points), np.vstack(triangles)
