"""Simple solids. Each stands on Z = 0, centred on the Z axis; `size` is its extent in X, Y, Z."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, cos, pi, radians, sin
from random import Random

import numpy as np
from numpy.typing import NDArray

from sheliak.core import Triple

from .mesh import Mesh

Outline = Sequence[tuple[float, float]]

MAX_RISE = 0.25
"""The tallest step of a flight of stairs."""


@dataclass(frozen=True, eq=False)
class Solid:
    """Flat convex faces, each a loop of vertex indices, counter-clockwise seen from outside."""

    vertices: NDArray[np.float64]
    faces: tuple[tuple[int, ...], ...]

    @classmethod
    def joined(cls, solids: Iterable["Solid"]) -> "Solid":
        vertices, count = [np.zeros((0, 3))], 0
        faces: list[tuple[int, ...]] = []
        for solid in solids:
            faces += [tuple(index + count for index in face) for face in solid.faces]
            vertices.append(solid.vertices)
            count += len(solid.vertices)
        return cls(np.concatenate(vertices), tuple(faces))

    def placed(
        self, position: Triple, yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0
    ) -> "Solid":
        """Turned about its origin (roll about Y, then pitch about X, then yaw), then moved."""
        points = self.vertices
        for angle, a, b in ((roll, 2, 0), (pitch, 1, 2), (yaw, 0, 1)):
            if angle:
                c, s = cos_sin(angle)
                turn = np.eye(3)
                turn[a, a], turn[a, b], turn[b, a], turn[b, b] = c, s, -s, c
                points = points @ turn
        return Solid(points + position, self.faces)

    def triangles(self) -> list[tuple[int, int, int]]:
        return [(face[0], b, c) for face in self.faces for b, c in pairwise(face[1:])]

    def mesh(self, material: str = "default") -> Mesh:
        return Mesh.of(self.vertices, self.triangles(), material)


def cos_sin(angle: float) -> tuple[float, float]:
    """Exact at right angles, so that turned walls still meet."""
    return round(cos(radians(angle)), 14), round(sin(radians(angle)), 14)


def loft(levels: Sequence[Sequence[Triple]]) -> Solid:
    """Skins convex loops of equal length, and caps the ends. The last may be a single point."""
    sides = len(levels[0])
    faces = [tuple(reversed(range(sides)))]
    for level, loop in enumerate(levels[1:]):
        low, high = level * sides, (level + 1) * sides
        for a in range(sides):
            b = (a + 1) % sides
            above = (high,) if len(loop) == 1 else (high + b, high + a)
            faces.append((low + a, low + b, *above))
    if len(levels[-1]) > 1:
        faces.append(tuple(range((len(levels) - 1) * sides, len(levels) * sides)))
    return Solid(np.array([point for loop in levels for point in loop], float), tuple(faces))


def prism(outline: Outline, height: float, taper: float = 1.0) -> Solid:
    """A convex, counter-clockwise outline, raised. `taper` scales the top; 0 makes a point."""
    top = [(x * taper, y * taper, height) for x, y in outline]
    return loft([[(x, y, 0.0) for x, y in outline], top if taper else top[:1]])


def box(size: Triple, bevel: float = 0.0, taper: float = 1.0) -> Solid:
    """`bevel` cuts the four upright edges."""
    x, y = size[0] / 2, size[1] / 2
    half = [(x, -y), (x, y)]
    if cut := min(bevel, 0.9 * x, 0.9 * y):
        half = [(x - cut, -y), (x, cut - y), (x, y - cut), (x - cut, y)]
    return prism([*half, *((-a, -b) for a, b in half)], size[2], taper)


def _polygon(size: Triple, sides: int) -> Outline:
    """Has a flat side toward -Y; `size` is measured across the flats."""
    reach = 0.5 / cos(pi / sides)
    angles = [(2 * corner + 1) * pi / sides for corner in range(sides)]
    return [(sin(a) * reach * size[0], -cos(a) * reach * size[1]) for a in angles]


def cylinder(size: Triple, sides: int = 16, taper: float = 1.0) -> Solid:
    return prism(_polygon(size, sides), size[2], taper)


def _lathe(size: Triple, sides: int, profile: Outline) -> list[list[Triple]]:
    outline = _polygon(size, sides)
    return [[(x * scale, y * scale, z * size[2]) for x, y in outline] for scale, z in profile]


def dome(size: Triple, sides: int = 16) -> Solid:
    rows = max(2, sides // 4)
    profile = [cos_sin(90 * row / rows) for row in range(rows)]
    return loft([*_lathe(size, sides, profile), [(0.0, 0.0, size[2])]])


def sphere(size: Triple, sides: int = 16) -> Solid:
    rows = max(3, sides // 2)
    angles = [pi * (row + 0.5) / rows for row in range(rows)]
    top = cos(angles[0])
    return loft(_lathe(size, sides, [(sin(a), 0.5 - 0.5 * cos(a) / top) for a in angles]))


def rock(size: Triple, sides: int = 7, taper: float = 0.0, seed: int = 0) -> Solid:
    """A faceted crag, or with a wide top a boulder or a tree's crown."""
    random = Random(seed)
    rows = 4
    levels: list[list[Triple]] = []
    for row in range(rows):
        share = row / rows
        scale = (1 - share) * (1 - taper) + taper * sin(pi * (0.18 + 0.82 * share))
        loop = []
        for corner in range(sides):
            angle = 2 * pi * (corner + row / 2 + random.uniform(-0.2, 0.2)) / sides
            reach = scale * random.uniform(0.39, 0.5)
            z = (share + random.uniform(-0.07, 0.07)) * size[2] if row else 0.0
            loop.append((cos(angle) * reach * size[0], sin(angle) * reach * size[1], z))
        levels.append(loop)
    skin = loft([*levels, [(0.0, 0.0, size[2])]])
    # The shaken quads are no longer flat.
    faces = [skin.faces[0]]
    for face in skin.faces[1:]:
        faces += [face] if len(face) == 3 else [(face[0], face[1], face[3]), face[1:]]
    return Solid(skin.vertices, tuple(faces))


def ring(size: Triple, thickness: float, sides: int = 16, arc: float = 360.0) -> Solid:
    """A hollow cylinder's wall. A part of one starts at the side facing -Y and turns left."""
    outer = _polygon(size, sides)
    inner = _polygon((size[0] - 2 * thickness, size[1] - 2 * thickness, 0.0), sides)
    count = max(1, min(sides, round(sides * arc / 360)))
    sections = count if count == sides else count + 1
    points = []
    for corner in range(-1, sections - 1):
        near, far = inner[corner], outer[corner]
        points += [(*near, 0.0), (*near, size[2]), (*far, size[2]), (*far, 0.0)]
    faces: list[tuple[int, ...]] = []
    for section in range(count):
        a, b = 4 * section, 4 * ((section + 1) % sections)
        faces += [(a + k, a + (k + 1) % 4, b + (k + 1) % 4, b + k) for k in range(4)]
    if count < sides:
        faces += [(3, 2, 1, 0), tuple(range(4 * count, 4 * count + 4))]
    return Solid(np.array(points), tuple(faces))


def _across(profile: Outline, width: float) -> Solid:
    """A convex, counter-clockwise (Y, Z) profile, drawn out along X."""
    return loft([[(x, y, z) for y, z in profile] for x in (-width / 2, width / 2)])


def ramp(size: Triple, thickness: float = 0.0) -> Solid:
    """Rises toward +Y. With a `thickness` it is a slab lying on that slope, such as a rail."""
    y, height = size[1] / 2, size[2]
    if thickness:
        return _across([(-y, 0), (y, height), (y, height + thickness), (-y, thickness)], size[0])
    return _across([(-y, 0), (y, 0), (y, height)], size[0])


def stairs(size: Triple) -> Solid:
    """Rises toward +Y. The ramp of the same size passes through the middle of every tread."""
    width, depth, height = size
    count = max(1, ceil(height / MAX_RISE - 1e-9))
    steps = []
    for step in range(count):
        front = (step + 0.5) / count * depth - depth / 2
        low, high = step / count * height, (step + 1) / count * height
        profile = [(front, low), (depth / 2, low), (depth / 2, high), (front, high)]
        steps.append(_across(profile, width))
    return Solid.joined(steps)


def arch(size: Triple, opening: tuple[float, float], bevel: float = 0.0) -> Solid:
    """A wall along X with a doorway of that width and height. `bevel` cuts its upper corners."""
    width, depth, height = size
    x, gap, head = width / 2, opening[0] / 2, opening[1]
    parts: list[Outline] = [
        [(-x, 0), (-gap, 0), (-gap, head), (-x, head)],
        [(gap, 0), (x, 0), (x, head), (gap, head)],
        [(-x, head), (x, head), (x, height), (-x, height)],
    ]
    if cut := min(bevel, gap, head):
        parts.append([(-gap, head - cut), (cut - gap, head), (-gap, head)])
        parts.append([(gap, head - cut), (gap, head), (gap - cut, head)])
    return Solid.joined(
        loft([[(a, y, z) for a, z in part] for y in (depth / 2, -depth / 2)]) for part in parts
    )
