"""A level's triangles, sorted into a grid."""

import numpy as np
from numpy.typing import NDArray

from sheliak.core import SheliakError, Vec3
from sheliak.geometry.mesh import Mesh

from .kernels import layout as at

MAX_TRIANGLES = 1_000_000
MAX_COORDINATE = 1e6
_CELL_SIZE = 2.0
# Cells grow until the grid is within both of these.
_MAX_CELLS = 500_000
_MAX_ENTRIES = 1_000_000
_PAD = 1e-6


class CollisionMesh:
    """It never changes, so any thread may build it and any number of scenes may share it."""

    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        rows = face_rows(mesh)
        header = bounds_row(rows)
        self.low = Vec3(*(header[at.LOW : at.LOW + 3] + _PAD).tolist())
        self.high = Vec3(*(header[at.HIGH : at.HIGH + 3] - _PAD).tolist())
        self._cells = _sort_into_cells(rows, header)
        self._faces = np.vstack([header, rows])


def face_rows(mesh: Mesh) -> NDArray[np.float64]:
    """A row for each triangle that has an area."""
    if len(mesh.triangles) > MAX_TRIANGLES:
        raise SheliakError(f"a collision mesh may have at most {MAX_TRIANGLES} triangles")
    if ((mesh.triangles < 0) | (mesh.triangles >= len(mesh.vertices))).any():
        raise SheliakError("a triangle of the collision mesh names a vertex that it does not have")
    corners = mesh.corners
    if not (np.abs(corners) <= MAX_COORDINATE).all():
        raise SheliakError(f"a collision mesh must be finite and within {MAX_COORDINATE:g} m")
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    kept = areas > 1e-12
    corners = corners[kept]
    rows = np.empty((len(corners), at.FACE_WIDTH))
    rows[:, : at.NORMAL] = corners.reshape(-1, 9)
    rows[:, at.NORMAL : at.NORMAL + 3] = normals[kept] / areas[kept, None]
    rows[:, at.LOW : at.LOW + 3] = corners.min(axis=1) - _PAD
    rows[:, at.HIGH : at.HIGH + 3] = corners.max(axis=1) + _PAD
    rows[:, at.MATERIAL] = mesh.material_ids[kept]
    rows[:, at.OWNER] = at.LEVEL
    return rows


def bounds_row(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    """A row that is empty but for the bounds of all these."""
    header = np.zeros(at.FACE_WIDTH)
    if len(rows):
        header[at.LOW : at.LOW + 3] = rows[:, at.LOW : at.LOW + 3].min(axis=0)
        header[at.HIGH : at.HIGH + 3] = rows[:, at.HIGH : at.HIGH + 3].max(axis=0)
    return header


def _sort_into_cells(rows: NDArray[np.float64], header: NDArray[np.float64]) -> NDArray[np.int64]:
    """List each face in every cell that its bounds touch, and describe the grid in `header`."""
    origin, size = header[at.LOW : at.LOW + 3], _CELL_SIZE
    while True:
        counts = ((header[at.HIGH : at.HIGH + 3] - origin) / size).astype(np.int64) + 1
        if counts.prod(dtype=float) <= _MAX_CELLS:
            first = ((rows[:, at.LOW : at.LOW + 3] - origin) / size).astype(np.int64)
            spans = ((rows[:, at.HIGH : at.HIGH + 3] - origin) / size).astype(np.int64) - first + 1
            sizes = spans.prod(axis=1)
            if sizes.sum() <= _MAX_ENTRIES + 4 * len(rows):
                break
        size *= 1.5
    header[at.CELL_SIZE], header[at.CELL_COUNTS : at.CELL_COUNTS + 3] = size, counts
    face = np.repeat(np.arange(len(rows), dtype=np.int64), sizes)
    nth = np.arange(len(face)) - (np.cumsum(sizes) - sizes)[face]
    nth, z = np.divmod(nth, spans[face, 2])
    x, y = np.divmod(nth, spans[face, 1])
    corners = first[face] + np.column_stack([x, y, z])
    cell = (corners[:, 0] * counts[1] + corners[:, 1]) * counts[2] + corners[:, 2]
    entries, top = face + 1 | at.ROUGH_GUARDS, at.ROUGH_STEPS - 1
    for axis in range(3):
        bounds = (rows[:, [at.LOW + axis, at.HIGH + axis]] - origin[axis]) / size
        steps = (bounds[face] - corners[:, axis, None]) * at.ROUGH_STEPS
        start, end = np.clip(steps, 0, top).astype(np.int64).T
        entries |= (end | (top - start) << at.ROUGH_BITS) << at.FACE_BITS + 2 * axis * at.ROUGH_BITS
    total = int(counts.prod())
    starts = np.concatenate([[0], np.cumsum(np.bincount(cell, minlength=total))]) + total + 1
    return np.concatenate([starts, entries[np.argsort(cell, kind="stable")]]).astype(np.int64)
