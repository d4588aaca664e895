"""Hard-edged solids: bevelled slabs, boxes and cylinders."""

from collections.abc import Sequence

import numpy as np

from ..core import Triple
from ..geometry.transforms import Floats, normalised
from ..motion.rig import ColouredMesh
from .pieces import Paint, faceted_band, grid_triangles, joined, painted

Point = tuple[float, float]


def _turn(a: Point, b: Point, c: Point) -> float:
    """Above 0 if the path turns left at `b`."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def counter_clockwise(outline: Sequence[Point]) -> list[Point]:
    """The outline, in that order. Raises ValueError unless it is a simple polygon."""
    points = list(outline)
    edges = list(zip(points, points[1:] + points[:1], strict=True))
    if len(set(points)) != len(points):
        raise ValueError("an outline may not repeat a point")
    for index, (a, b) in enumerate(edges):
        for c, d in edges[:index]:
            if _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0:
                raise ValueError(f"an outline may not cross itself, as it does from {a} to {b}")
    area = sum(_turn((0.0, 0.0), a, b) for a, b in edges)
    if abs(area) < 1e-10:
        raise ValueError("an outline must enclose some area")
    return points if area > 0 else points[::-1]


def triangulated(points: Sequence[Point]) -> list[tuple[int, int, int]]:
    """Cuts ears off a counter-clockwise polygon."""
    left = list(range(len(points)))

    def is_ear(corner: tuple[int, int, int]) -> bool:
        a, b, c = (points[index] for index in corner)
        others = (points[index] for index in left if index not in corner)
        return _turn(a, b, c) > 0 and not any(
            min(_turn(a, b, p), _turn(b, c, p), _turn(c, a, p)) >= -1e-12 for p in others
        )

    triangles = []
    while len(left) >= 3:
        corners = [(left[i - 2], left[i - 1], left[i]) for i in range(len(left))]
        # With no ear, what remains has no area.
        triangles.append(next(filter(is_ear, corners), corners[0]))
        left.remove(triangles[-1][1])
    return triangles


def slab(outline: Sequence[Point], width: float, paint: Paint, bevel: float = 0.0) -> ColouredMesh:
    """An outline of (y, z) points, made `width` thick along X."""
    ordered = counter_clockwise(outline)
    edge = np.array(ordered, np.float64)
    along = np.roll(edge, -1, 0) - edge
    bevel = min(bevel, 0.45 * width, 0.3 * float(np.ptp(edge, axis=0).min()))
    inward = normalised(along[:, ::-1] * (-1.0, 1.0))
    earlier = np.roll(inward, 1, 0)
    mitre = np.maximum(1.0 + (inward * earlier).sum(1, keepdims=True), 0.5)
    face = edge + (inward + earlier) / mitre * bevel

    def at(loop: Floats, x: float) -> Floats:
        return np.column_stack((np.full(len(loop), x), loop))

    half = width / 2
    loops = (at(face, half), at(edge, half - bevel), at(edge, bevel - half), at(face, -half))
    cap = np.array(triangulated(ordered))
    parts = [(loops[0], cap), (loops[3], cap[:, ::-1])]
    parts += [faceted_band(loops[i], loops[i + 1]) for i in range(3)]
    starts = np.cumsum([0] + [len(points) for points, _ in parts])
    triangles = [faces + start for (_, faces), start in zip(parts, starts, strict=False)]
    return painted(np.vstack([points for points, _ in parts]), np.vstack(triangles), paint)


def box(size: Triple, paint: Paint, bevel: float = 0.0) -> ColouredMesh:
    """Centred on the origin."""
    y, z = size[1] / 2, size[2] / 2
    cut = min(bevel, 0.3 * min(size))
    half = [(y, z - cut), (y - cut, z), (cut - y, z), (-y, z - cut)]
    outline = list(dict.fromkeys(half + [(-a, -b) for a, b in half]))
    return slab(outline, size[0], paint, cut)


def cylinder(
    radius: float, length: float, paint: Paint, end_radius: float | None = None, sides: int = 8
) -> ColouredMesh:
    """From the origin along +Y, narrowing or widening to `end_radius`."""
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    ring = np.column_stack((np.cos(angles), np.zeros(sides), np.sin(angles)))
    start = ring * radius
    end = ring * (radius if end_radius is None else end_radius) + (0.0, length, 0.0)
    fan = np.array([(0, i, i + 1) for i in range(1, sides - 1)])
    wall = painted((start, end), grid_triangles(2, sides, closed=True), paint)
    return joined((wall, painted((start, end), (fan, fan[:, ::-1] + sides), paint)))
