"""Rays against the level, platforms and pawns' hit shapes."""

from math import inf, sqrt

import numpy as np
from numpy.typing import NDArray

from sheliak.core import Triple
from sheliak.core.kernels import kernel, subkernel

from . import layout as at
from .entries import may_touch, rough_box
from .nearby import cell_of, height_of
from .vectors import UP, ZERO, Floats, Ints, along, clamp, cross, dot, length, read, scale, sub

# Faces are this much larger to a ray, so that none slips between two.
_OVERLAP = 1e-9
# A cell answers for this share of a ray's length more than it holds, at each end.
_CELL_OVERLAP = 1e-7


@subkernel
def _to_face(
    rows: Floats, face: int, origin: Triple, direction: Triple, least: float, limit: float
) -> float:
    """How far along a ray either side of a face is; infinity if not from `least` to `limit`."""
    a, normal = read(rows, face, at.A), read(rows, face, at.NORMAL)
    far = dot(sub(a, origin), normal) / dot(direction, normal)
    # No short cut: either test alone is hard to foresee, but both seldom hold.
    if not (far >= least) & (far <= limit):
        return inf
    ab, ac = sub(read(rows, face, at.B), a), sub(read(rows, face, at.C), a)
    point = sub(along(origin, direction, far), a)
    whole = dot(cross(ab, ac), normal)
    u, v, slack = dot(cross(point, ac), normal), dot(cross(ab, point), normal), whole * _OVERLAP
    return far if u >= -slack and v >= -slack and u + v <= whole + slack else inf


@subkernel
def _to_box(rows: Floats, row: int, origin: Triple, direction: Triple, limit: float) -> float:
    """How far along a ray it enters a row's bounds; infinity if not within `limit`."""
    enter, leave = 0.0, limit
    for axis in range(3):
        low, high = (
            rows[row, at.LOW + axis] - origin[axis],
            rows[row, at.HIGH + axis] - origin[axis],
        )
        if direction[axis] == 0.0:
            if low > 0.0 or high < 0.0:
                return inf
            continue
        one, other = low / direction[axis], high / direction[axis]
        one, other = (one, other) if one < other else (other, one)
        enter, leave = one if one > enter else enter, other if other < leave else leave
    return enter if enter <= leave else inf


@subkernel
def _to_cell_wall(size: float, cell: int, start: float, speed: float) -> float:
    return ((cell + (speed > 0.0)) * size - start) / speed if speed else inf


@subkernel
def _to_level(
    faces: Floats, cells: Ints, platforms: Floats, origin: Triple, direction: Triple, limit: float
) -> tuple[float, Triple, int, int]:
    """The distance, normal and material (or -1) of the first face along a ray.

    Last comes its row in `faces`, or 0 if it has none there.
    """
    normal, material, found = ZERO, -1, 0
    for platform in range(1, int(platforms[0, 0]) + 1):
        own = sub(origin, read(platforms, platform, at.OFFSET))
        if _to_box(platforms, platform, own, direction, limit) < inf:
            start, end = platforms[platform, at.FIRST_FACE], platforms[platform, at.END_FACE]
            for face in range(int(start), int(end)):
                far = _to_face(platforms, face, own, direction, 0.0, limit)
                if far < inf:
                    limit, normal = far, read(platforms, face, at.NORMAL)
                    material = int(platforms[face, at.MATERIAL])
    reached = _to_box(faces, 0, origin, direction, limit)
    x, y, z = cell_of(faces, along(origin, direction, reached))
    size, inside = faces[0, at.CELL_SIZE], sub(origin, read(faces, 0, at.LOW))
    counts = read(faces, 0, at.CELL_COUNTS)
    columns, rows, layers = int(counts[0]), int(counts[1]), int(counts[2])
    source, pace = scale(inside, 1.0 / size), scale(direction, 1.0 / size)
    next_x = _to_cell_wall(size, x, inside[0], direction[0])
    next_y = _to_cell_wall(size, y, inside[1], direction[1])
    next_z = _to_cell_wall(size, z, inside[2], direction[2])
    while reached <= limit and 0 <= x < columns and 0 <= y < rows and 0 <= z < layers:
        cell = (x * rows + y) * layers + z
        if cells[cell] != cells[cell + 1]:
            # Where the ray meets a face outside this cell, another cell lists that face.
            leaves = next_x if next_x < next_y else next_y
            leaves = (leaves if leaves < next_z else next_z) * (1.0 + _CELL_OVERLAP) + _CELL_OVERLAP
            least = clamp(reached * (1.0 - _CELL_OVERLAP) - _CELL_OVERLAP, 0.0, inf)
            most = leaves if leaves < limit else limit
            a, b = along(source, pace, least), along(source, pace, most)
            low = (min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2]))
            high = (max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2]))
            box = rough_box(low, high, x, y, z)
            for entry in range(cells[cell], cells[cell + 1]):
                if may_touch(cells[entry], box):
                    face = cells[entry] & at.FACE_MASK
                    far = _to_face(faces, face, origin, direction, least, most)
                    if far < inf:
                        limit, most, found = far, far, face
        if next_x <= next_y and next_x <= next_z:
            reached, x = next_x, x + (1 if direction[0] > 0.0 else -1)
            next_x += size / abs(direction[0])
        elif next_y <= next_z:
            reached, y = next_y, y + (1 if direction[1] > 0.0 else -1)
            next_y += size / abs(direction[1])
        else:
            reached, z = next_z, z + (1 if direction[2] > 0.0 else -1)
            next_z += size / abs(direction[2])
    if found:
        normal, material = read(faces, found, at.NORMAL), int(faces[found, at.MATERIAL])
    return limit, scale(normal, -1.0 if dot(normal, direction) > 0.0 else 1.0), material, found


@subkernel
def _to_ball(offset: Triple, direction: Triple, radius: float) -> float:
    """How far a ray from `offset` goes to a ball at the origin: 0 from inside, else infinity."""
    closing, outside = -dot(offset, direction), dot(offset, offset) - radius * radius
    if outside <= 0.0:
        return 0.0
    root = closing * closing - dot(direction, direction) * outside
    return outside / (closing + sqrt(root)) if closing > 0.0 and root >= 0.0 else inf


@subkernel
def _to_capsule(
    offset: Triple, direction: Triple, radius: float, rise: float
) -> tuple[float, Triple]:
    """The distance and normal at which a ray meets an upright capsule based at the origin."""
    far = _to_ball((offset[0], offset[1], 0.0), (direction[0], direction[1], 0.0), radius)
    if far == inf:
        return far, ZERO
    height = offset[2] + direction[2] * far
    if not 0.0 <= height <= rise:
        far = _to_ball(along(offset, UP, -clamp(height, 0.0, rise)), direction, radius)
    if far == 0.0:
        return far, scale(direction, -1.0)
    point = along(offset, direction, far)
    return far, scale(along(point, UP, -clamp(point[2], 0.0, rise)), 1.0 / radius)


@kernel(
    "Tuple((i8, i8, f8, f8, f8, f8))"
    "(f8[:, ::1], i8[::1], f8[:, ::1], f8[:, ::1], f8, f8, f8, f8, f8, f8, f8, i8, b1)"
)
def trace_ray(
    faces: Floats,
    cells: Ints,
    platforms: Floats,
    pawns: Floats,
    x: float,
    y: float,
    z: float,
    dx: float,
    dy: float,
    dz: float,
    limit: float,
    ignored: int,
    hit_pawns: bool,
) -> tuple[int, int, float, float, float, float]:
    """What a ray hits first, its material or pawn, the distance and the normal."""
    origin, direction = (x, y, z), (dx, dy, dz)
    limit, normal, which, _ = _to_level(faces, cells, platforms, origin, direction, limit)
    kind = at.FACE if which >= 0 else at.NOTHING
    for pawn in range(len(pawns) if hit_pawns else 0):
        if pawn == ignored or not pawns[pawn, at.SOLID]:
            continue
        offset, margin = sub(origin, read(pawns, pawn, at.X)), pawns[pawn, at.HIT_MARGIN]
        radius, head = pawns[pawn, at.RADIUS], pawns[pawn, at.HEAD_RADIUS]
        # Seen from above, most are plainly to one side of the ray.
        aside, width = offset[0] * dy - offset[1] * dx, radius + head + margin
        if aside * aside > width * width * (dx * dx + dy * dy) * 1.01:
            continue
        neck = height_of(pawns, pawn) - 2.0 * head
        shapes = (
            (at.HEAD, neck + head, head, 0.0),
            (at.BODY, radius, radius, clamp(neck - 2.0 * radius, 0.0, inf)),
        )
        for part, base, size, rise in shapes:
            if size > 0.0:
                far, out = _to_capsule(along(offset, UP, -base), direction, size + margin, rise)
                if far < limit:
                    kind, which, limit, normal = part, pawn, far, out
    return kind, which, limit, normal[0], normal[1], normal[2]


@kernel("b1(f8[:, ::1], i8[::1], f8[:, ::1], f8[:, ::1], b1[::1])")
def check_lines(
    faces: Floats, cells: Ints, platforms: Floats, lines: Floats, clear: NDArray[np.bool_]
) -> bool:
    """Mark each line that meets no face. Returns whether all were finite."""
    wall = 0
    for line in range(len(lines)):
        start = read(lines, line, 0)
        way = sub(read(lines, line, 3), start)
        if not length(way) < inf:
            return False
        # Lines come in fans, so what stopped the last, or the rest of that wall, often stops this.
        blocked = False
        for face in range(max(wall - 1, 1), min(wall + 2, len(faces)) if wall else 0):
            blocked |= _to_face(faces, face, start, way, _CELL_OVERLAP, 1.0 - _CELL_OVERLAP) < inf
        if not blocked:
            _, _, material, face = _to_level(faces, cells, platforms, start, way, 1.0)
            blocked, wall = material >= 0, face or wall
        clear[line] = not blocked
    return True
