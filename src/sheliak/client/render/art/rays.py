"""Casts the light bake's rays at the patches that stand still."""

import numpy as np

from sheliak.core.kernels import kernel

from .atlas import Atlas
from .patches import Array, Patches, inward_planes

SKY = -1
INSIDE = -2
"""The ray met the back of a face, so it began inside a solid."""

_MAX_CELLS = 400_000
_MAX_ENTRIES = 1_000_000


class Caster:
    """A grid of the patches between `low` and `high`."""

    def __init__(self, patches: Patches, atlas: Atlas, low: Array, high: Array) -> None:
        least, most = patches.corners.min(axis=1), patches.corners.max(axis=1)
        used = (patches.body[patches.face] == 0) & (most > low).all(1) & (least < high).all(1)
        a, b, c, d = patches.corners.transpose(1, 0, 2)
        used &= np.linalg.norm(np.cross(c - a, d - b), axis=1) > 1e-10
        corners, face = patches.corners[used], patches.face[used]
        normals = patches.axes[face, 2]
        own = np.column_stack([normals, -(normals * corners[:, 0]).sum(axis=1)])
        planes = [own[:, None], inward_planes(corners, normals), atlas.to_texel[face]]
        self._planes = np.ascontiguousarray(np.concatenate(planes, axis=1))

        self._low = low
        self._cell = max(0.9, float((high - low).prod() / _MAX_CELLS) ** (1 / 3))
        extents = np.minimum(most[used], high) - np.maximum(least[used], low)
        while (extents // self._cell + 1).prod(axis=1).sum() > _MAX_ENTRIES + len(extents):
            self._cell *= 1.5
        self._shape = np.ceil((high - low) / self._cell).astype(np.int64)
        first = np.clip((least[used] - 1e-4 - low) // self._cell, 0, self._shape - 1).astype(int)
        last = np.clip((most[used] + 1e-4 - low) // self._cell, 0, self._shape - 1).astype(int)
        spans = last - first + 1
        totals = spans.prod(axis=1)
        patch = np.repeat(np.arange(len(face)), totals)
        rest, z = np.divmod(
            np.arange(len(patch)) - (totals.cumsum() - totals)[patch], spans[patch, 2]
        )
        cells = first[patch] + np.column_stack([*np.divmod(rest, spans[patch, 1]), z])
        off_plane = ((low + (cells + 0.5) * self._cell) * normals[patch]).sum(1) + own[patch, 3]
        crossed = np.abs(off_plane) <= np.abs(normals[patch]).sum(1) * self._cell * 0.501
        keys = np.ravel_multi_index(tuple(cells[crossed].T), tuple(self._shape))
        order = np.argsort(keys, kind="stable")
        self._members = patch[crossed][order].astype(np.int32)
        every_cell = np.arange(self._shape.prod() + 1)
        self._starts = np.searchsorted(keys[order], every_cell).astype(np.int32)

        slots = np.zeros(atlas.shape[0] * atlas.shape[1], np.int32)
        slots[atlas.cell] = np.arange(len(atlas.cell))
        self._texels = slots.reshape(atlas.shape)

    def cast(self, origins: Array, directions: Array, reach: float | Array) -> tuple[Array, Array]:
        """For each ray, the texel that it meets (or `SKY`, or `INSIDE`), and how far away."""
        hits = np.empty(len(origins), np.int32)
        distances = np.full(len(origins), reach, np.float64)
        rays = np.empty((len(origins), 6))
        rays[:, :3], rays[:, 3:] = origins, directions
        grid = (self._low, self._cell, self._shape, self._starts, self._members)
        _cast(rays, *grid, self._planes, self._texels, hits, distances)
        return hits, distances


@kernel(
    "void(f8[:, ::1], f8[::1], f8, i8[::1], i4[::1], i4[::1], f8[:, :, ::1], i4[:, ::1],"
    " i4[::1], f8[::1])"
)
def _cast(
    rays: Array,
    low: Array,
    cell: float,
    shape: Array,
    starts: Array,
    members: Array,
    planes: Array,
    texels: Array,
    hits: Array,
    distances: Array,
) -> None:
    for ray in range(len(rays)):
        x, y, z = rays[ray, 0], rays[ray, 1], rays[ray, 2]
        dx, dy, dz = rays[ray, 3] + 1e-12, rays[ray, 4] + 1e-12, rays[ray, 5] + 1e-12
        i, j, k = int((x - low[0]) / cell), int((y - low[1]) / cell), int((z - low[2]) / cell)
        next_x = (low[0] + (i + (dx > 0)) * cell - x) / dx
        next_y = (low[1] + (j + (dy > 0)) * cell - y) / dy
        next_z = (low[2] + (k + (dz > 0)) * cell - z) / dz
        per_x, per_y, per_z = abs(cell / dx), abs(cell / dy), abs(cell / dz)
        nearest, best, behind = distances[ray], -1, False
        while 0 <= i < shape[0] and 0 <= j < shape[1] and 0 <= k < shape[2]:
            key = (i * shape[1] + j) * shape[2] + k
            for member in range(starts[key], starts[key + 1]):
                p = members[member]
                a, b, c = planes[p, 0, 0], planes[p, 0, 1], planes[p, 0, 2]
                slope = a * dx + b * dy + c * dz + 1e-30
                t = -(a * x + b * y + c * z + planes[p, 0, 3]) / slope
                if not 0 < t < nearest:
                    continue
                u, v, w = x + t * dx, y + t * dy, z + t * dz
                within = True
                for e in range(1, 5):
                    depth = planes[p, e, 0] * u + planes[p, e, 1] * v + planes[p, e, 2] * w
                    within &= depth + planes[p, e, 3] > -1e-7
                if within:
                    nearest, best, behind = t, p, slope > 0
            if next_x < next_y and next_x < next_z:
                left, next_x, i = next_x, next_x + per_x, i + (1 if dx > 0 else -1)
            elif next_y < next_z:
                left, next_y, j = next_y, next_y + per_y, j + (1 if dy > 0 else -1)
            else:
                left, next_z, k = next_z, next_z + per_z, k + (1 if dz > 0 else -1)
            if left >= nearest:
                break
        distances[ray] = nearest
        if best < 0 or behind:
            hits[ray] = INSIDE if behind else SKY
            continue
        u, v, w = x + nearest * dx, y + nearest * dy, z + nearest * dz
        column = planes[best, 5, 0] * u + planes[best, 5, 1] * v + planes[best, 5, 2] * w
        row = planes[best, 6, 0] * u + planes[best, 6, 1] * v + planes[best, 6, 2] * w
        i = min(max(int(row + planes[best, 6, 3]), 0), texels.shape[0] - 1)
        j = min(max(int(column + planes[best, 5, 3]), 0), texels.shape[1] - 1)
        hits[ray] = texels[i, j]
