"""Smooth surfaces through cross-sections, and the armour plates that lie on them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.transforms import Floats, normalised
from ..motion.rig import ColouredMesh
from .pieces import Paint, grid_triangles, joined, painted
from .splines import spline

Ring = tuple[float, float, float, float]
"""A cross-section: its height, its half width, and how far it reaches to the front and back."""
Row = tuple[float, float, float]
"""A line across a plate: its height, and the bearings of its two ends."""


class Loft:
    """An upright surface. A bearing on it is 0 at the front, 90 to the right and 180 behind."""

    def __init__(self, rings: Sequence[Ring], x: float = 0.0, squareness: float = 2.0) -> None:
        self._rings = np.array(sorted(rings), np.float64)
        self.x = x
        self._squareness = squareness

    def points(self, heights: ArrayLike, bearings: ArrayLike, lift: float = 0.0) -> Floats:
        """Points on it, or `lift` above it."""
        z, angle = np.broadcast_arrays(np.asarray(heights, np.float64), np.radians(bearings))
        if not lift:
            return self._at(z, angle)
        here, up, down, right, left = self._at(
            np.stack((z, z + 0.006, z - 0.006, z, z)),
            np.stack((angle, angle, angle, angle + 0.05, angle - 0.05)),
        )
        return np.asarray(here + normalised(np.cross(up - down, right - left)) * lift, np.float64)

    def skin(self, paint: Paint, sides: int) -> ColouredMesh:
        """The surface itself, closed at both ends."""
        points = self.points(self._rings[:, :1], np.arange(sides) * 360 / sides)
        fan = np.array([(0, i, i + 1) for i in range(1, sides - 1)])
        top = fan[:, ::-1] + (len(points) - 1) * sides
        walls = grid_triangles(len(points), sides, closed=True)
        return painted(points, np.vstack((walls, fan, top)), paint)

    def radii(self, heights: ArrayLike) -> Floats:
        """Of circles about as long as its cross-sections."""
        sizes = spline(self._rings[:, 0], self._rings[:, 1:], heights)
        return np.asarray(sizes @ (0.5, 0.25, 0.25), np.float64)

    def dressed(self, paints: Sequence[Paint], hems: Sequence[float], sides: int) -> ColouredMesh:
        """Its skin, changing paint at each hem from the lowest up."""
        keys = self._rings[:, 0]
        pieces: list[ColouredMesh] = []
        for paint, (low, high) in zip(paints, pairwise((keys[0], *hems, keys[-1])), strict=True):
            if high - low > 1e-6:
                heights = np.array((low, *keys[(keys > low) & (keys < high)], high))
                points = self.points(heights[:, None], np.arange(sides) * 360 / sides)
                faces = [grid_triangles(len(heights), sides, closed=True)]
                fan = np.array([(0, i, i + 1) for i in range(1, sides - 1)])
                faces += [fan] * (not pieces)
                faces += [fan[:, ::-1] + (len(heights) - 1) * sides] * int(keys[-1] - high <= 1e-6)
                pieces.append(painted(points, np.vstack(faces), paint))
        return joined(pieces)

    def plate(
        self,
        rows: Sequence[Row],
        paint: Paint,
        lift: float = 0.012,
        columns: int = 4,
        *,
        slant: float = 0.0,
        rim: bool = True,
    ) -> ColouredMesh:
        """A raised panel with a bevelled rim. `slant` raises its ends and so makes it a chevron."""
        z, start, end = np.array(sorted(rows), np.float64).T[:, :, None]
        across = np.linspace(0.0, 1.0, columns)
        bearings = start + (end - start) * across
        heights = z + slant * np.abs(2 * across - 1)
        top = self.points(heights, bearings, lift)
        face = painted(top, grid_triangles(len(rows), columns), paint)
        if not rim:
            return face
        heights[0] -= 0.4 * lift
        heights[-1] += 0.4 * lift
        bearings[:, 0] -= 170 * lift
        bearings[:, -1] += 170 * lift
        base = self.points(heights, bearings, -0.005)
        sides = [
            (base[0], top[0]),
            (top[-1], base[-1]),
            (top[:, 0], base[:, 0]),
            (base[:, -1], top[:, -1]),
        ]
        starts = np.cumsum([0] + [2 * len(lower) for lower, _ in sides])
        strips = [grid_triangles(2, (b - a) // 2) + a for a, b in pairwise(starts)]
        points = np.vstack([line for side in sides for line in side])
        return joined((face, painted(points, np.vstack(strips), paint)))

    def _at(self, z: Floats, angle: Floats) -> Floats:
        width, front, back = np.moveaxis(spline(self._rings[:, 0], self._rings[:, 1:], z), -1, 0)
        sin, cos, power = np.sin(angle), np.cos(angle), self._squareness
        radius = (np.abs(sin) ** power + np.abs(cos) ** power) ** (-1 / power)
        y = (front - back) / 2 + (front + back) / 2 * radius * cos
        z = np.clip(z, self._rings[0, 0], self._rings[-1, 0])
        return np.stack((self.x + width * radius * sin, y, z), -1)
