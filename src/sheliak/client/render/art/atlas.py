"""Gives every face a rectangle of the light map, with a texel on each of its corners."""

from dataclasses import dataclass

import numpy as np

from .patches import Array, Patches

BRIGHTEST = 2.0
"""Pictures hold the square root of light as a share of this."""

_TEXEL = 0.3
_MAX_TEXELS = 350_000
_MAX_SIDE = 256
_INSET = 0.01
_LIFT = 0.016


@dataclass(frozen=True)
class Atlas:
    shape: tuple[int, int]
    """Rows and columns."""
    to_texel: Array
    """F × 2 × 4: from a point on a face to its column and row."""
    face: Array
    """By texel in use, as are the rest."""
    cell: Array
    """Its index in the flattened picture."""
    points: Array
    area: Array

    def smoothed(self, values: Array, known: Array, rounds: int) -> tuple[Array, Array]:
        """Averages known values over 3 × 3 texels of one face. Also says which are now known."""
        rows, columns = self.shape
        slot = np.full((rows + 2) * columns + 2, -1)
        slot[self.cell + columns + 1] = np.arange(len(self.cell))
        around = []
        for shift in (row * columns + column for row in range(3) for column in range(3)):
            other = slot[self.cell + shift]
            around.append(np.where(self.face[other] == self.face, other, -1))
        for _ in range(rounds):
            # The last row stands for "no neighbour".
            weighted = np.zeros((len(values) + 1, values.shape[1] + 1), np.float32)
            weighted[:-1, :-1], weighted[:-1, -1] = values * known[:, None], known
            total = np.zeros_like(weighted[:-1])
            for other in around:
                total += weighted.take(other, axis=0)
            known = total[:, -1] > 0
            values = total[:, :-1] / np.maximum(total[:, -1:], 1)
        return values, known


def atlas_of(patches: Patches, detailed: Array) -> Atlas:
    """Faces that are not `detailed` get only their corners."""
    axes = patches.axes
    local = np.einsum("pkc,pac->pka", patches.corners, axes[patches.face])
    low, high = np.full((len(axes), 3), np.inf), np.full((len(axes), 3), -np.inf)
    np.minimum.at(low, patches.face, local.min(axis=1))
    np.maximum.at(high, patches.face, local.max(axis=1))
    extent = np.maximum(high - low, 1e-4)[:, :2]
    texel = _TEXEL
    while True:
        gaps = np.where(detailed[:, None], np.clip(np.round(extent / texel), 1, _MAX_SIDE - 1), 1)
        counts = gaps.astype(int) + 1
        if counts.prod(axis=1).sum() <= _MAX_TEXELS + 4 * len(counts):
            break
        texel *= 1.25
    origins, shape = _pack(counts)

    totals = counts.prod(axis=1)
    face = np.repeat(np.arange(len(axes)), totals)
    row, column = np.divmod(
        np.arange(len(face)) - (totals.cumsum() - totals)[face], counts[face, 0]
    )
    inset = np.minimum(_INSET, extent / 2)[face]
    along = np.clip(np.stack([column, row], 1) * (extent / gaps)[face], inset, extent[face] - inset)
    places = low[face] + np.column_stack([along, np.full(len(face), _LIFT)])
    a, b, c, d = patches.corners.transpose(1, 0, 2)
    areas = np.bincount(patches.face, np.linalg.norm(np.cross(c - a, d - b), axis=1) / 2, len(axes))
    density = gaps / extent
    offsets = origins + 0.5 - low[:, :2] * density
    return Atlas(
        shape=shape,
        to_texel=np.concatenate([axes[:, :2] * density[..., None], offsets[..., None]], axis=2),
        face=face,
        cell=(origins[face, 1] + row) * shape[1] + origins[face, 0] + column,
        points=np.einsum("ta,tac->tc", places, axes[face]),
        area=(areas / totals)[face],
    )


def _pack(counts: Array) -> tuple[Array, tuple[int, int]]:
    """Lays rectangles on shelves, tallest first."""
    width = _power_of_two(max(_MAX_SIDE, np.sqrt(counts.prod(axis=1).sum())))
    origins = np.zeros_like(counts)
    x = y = shelf = 0
    sizes = counts.tolist()
    for index in np.argsort(-counts[:, 1], kind="stable").tolist():
        columns, rows = sizes[index]
        if x + columns > width:
            x, y, shelf = 0, y + shelf, 0
        origins[index] = x, y
        x, shelf = x + columns, max(shelf, rows)
    return origins, (_power_of_two(max(y + shelf, 2)), width)


def _power_of_two(least: float) -> int:
    return 1 << int(np.ceil(np.log2(least)))
