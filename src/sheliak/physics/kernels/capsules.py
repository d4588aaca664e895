"""An upright capsule against the faces in `near`: how close it is, and how far it can go."""

from math import sqrt

from sheliak.core import Triple
from sheliak.core.kernels import subkernel

from . import layout as at
from .nearby import touches_box
from .vectors import UP, ZERO, Floats, add, along, clamp, cross, dot, length, read, scale, sub

Size = tuple[float, float]
"""A radius and a whole height."""

SKIN = 5e-4
"""A graze no deeper than this is no hit, so the seams of a flat wall or floor catch nothing."""
# Pawns whose heights overlap by less than this pass over each other.
HEAD_ROOM = 0.1


@subkernel
def _from_edge(start: Triple, end: Triple, base: Triple, rise: float) -> tuple[Triple, Triple]:
    """The shortest way from an edge to an upright segment, and where on the edge it starts."""
    edge, to_base = sub(end, start), sub(base, start)
    flat = edge[0] * edge[0] + edge[1] * edge[1]
    part = clamp((to_base[0] * edge[0] + to_base[1] * edge[1]) / flat, 0.0, 1.0)
    up = clamp(edge[2] * part - to_base[2], 0.0, rise)
    part = clamp((dot(to_base, edge) + up * edge[2]) / dot(edge, edge), 0.0, 1.0)
    point = along(start, edge, part)
    up = clamp(point[2] - base[2], 0.0, rise)
    return sub(along(base, UP, up), point), point


@subkernel
def _over_face(a: Triple, b: Triple, c: Triple, normal: Triple, point: Triple) -> bool:
    return (
        dot(cross(sub(b, a), sub(point, a)), normal) >= 0.0
        and dot(cross(sub(c, b), sub(point, b)), normal) >= 0.0
        and dot(cross(sub(a, c), sub(point, c)), normal) >= 0.0
    )


@subkernel
def clearance(near: Floats, face: int, feet: Triple, size: Size) -> tuple[float, Triple, Triple]:
    """The gap to a face (negative if they overlap), the way out of it, and its nearest point."""
    radius, rise = size[0], size[1] - 2.0 * size[0]
    base = along(feet, UP, radius)
    a, b, c = read(near, face, at.A), read(near, face, at.B), read(near, face, at.C)
    normal = read(near, face, at.NORMAL)
    below = dot(sub(base, a), normal)
    above = below + rise * normal[2]
    if below * above < 0.0:
        point = along(base, UP, -below / normal[2])
        if _over_face(a, b, c, normal, point):
            return -abs(below) - radius, scale(normal, 1.0 if normal[2] > 0.0 else -1.0), point
    else:
        side, end = (below, base) if abs(below) < abs(above) else (above, along(base, UP, rise))
        if _over_face(a, b, c, normal, end):
            out = scale(normal, 1.0 if side >= 0.0 else -1.0)
            return abs(side) - radius, out, along(end, normal, -side)
    way, point = _from_edge(a, b, base, rise)
    for start, end in ((b, c), (c, a)):
        other_way, other_point = _from_edge(start, end, base, rise)
        if dot(other_way, other_way) < dot(way, way):
            way, point = other_way, other_point
    far = length(way)
    return far - radius, scale(way, 1.0 / far) if far > 1e-9 else normal, point


@subkernel
def _misses_plane(
    near: Floats, face: int, feet: Triple, move: Triple, size: Size, before: float
) -> bool:
    """A quick way to rule a face out: its plane is only grazed, or not reached in time."""
    normal = read(near, face, at.NORMAL)
    side = dot(sub(along(feet, UP, size[1] * 0.5), read(near, face, at.A)), normal)
    gap = abs(side) - size[0] - (size[1] * 0.5 - size[0]) * abs(normal[2])
    closing = -dot(move, normal) if side > 0.0 else dot(move, normal)
    if closing <= 0.0:
        return gap > -SKIN
    return gap - closing > -SKIN or gap - closing * clamp(before, 0.0, 1.0) > -1e-9


@subkernel
def _meet_face(
    near: Floats, face: int, feet: Triple, move: Triple, size: Size, before: float
) -> tuple[float, Triple, Triple]:
    """When in a move, if sooner than `before`, the capsule touches a face; else 2.

    The gap is convex in time, so Newton's steps come up to the touch and never pass it. A face
    that it starts in gives the gap as its time, so the deepest comes first and not a seam by it.
    """
    time, touch, touch_normal, touch_point = 0.0, 2.0, ZERO, ZERO
    for _ in range(32):
        gap, normal, point = clearance(near, face, along(feet, move, time), size)
        closing = -dot(normal, move)
        if closing <= 1e-10 or gap + SKIN > closing * (1.0 - time):
            return 2.0, ZERO, ZERO
        if touch > 1.0 and gap < 1e-6:
            touch, touch_normal, touch_point = time if time > 0.0 else gap, normal, point
        if gap + SKIN < 1e-6:
            break
        # First find the touch, then go on to see whether it is more than a graze.
        time += (gap if touch > 1.0 else gap + SKIN) / closing
        if touch > 1.0 and time >= before:
            return 2.0, ZERO, ZERO
    return touch, touch_normal, touch_point


@subkernel
def _meet_pawn(
    near: Floats, row: int, feet: Triple, move: Triple, size: Size
) -> tuple[float, Triple]:
    """Pawns block only sideways, so that none can stand on another."""
    low, high = near[row, at.LOW + 2], near[row, at.HIGH + 2]
    if feet[2] > high - HEAD_ROOM or feet[2] + size[1] < low + HEAD_ROOM:
        return 2.0, ZERO
    apart = (feet[0] - near[row, at.A], feet[1] - near[row, at.A + 1], 0.0)
    flat, reach = (move[0], move[1], 0.0), size[0] + near[row, at.B]
    closing, outside = -dot(apart, flat), dot(apart, apart) - reach * reach
    root = closing * closing - dot(flat, flat) * outside
    if closing <= 1e-10 or root <= 0.0:
        return 2.0, ZERO
    time = clamp((closing - sqrt(root)) / dot(flat, flat), 0.0, 2.0)
    apart = along(apart, flat, time)
    return time, scale(apart, 1.0 / length(apart))


@subkernel
def is_behind(near: Floats, face: int, way_out: Triple) -> bool:
    """Platforms are solid only from outside, so that a pawn can always leave one."""
    return bool(near[face, at.OWNER] > 0.0) and dot(way_out, read(near, face, at.NORMAL)) < -1e-6


@subkernel
def sweep(
    near: Floats, count: int, feet: Triple, move: Triple, size: Size
) -> tuple[float, Triple, Triple, int]:
    """The part of a move that is free, then the normal, point and row (or -1) of what ends it."""
    half = (abs(move[0]) * 0.5, abs(move[1]) * 0.5, abs(move[2]) * 0.5)
    middle, radius = along(feet, move, 0.5), size[0] - SKIN
    low = sub(sub(middle, half), (radius, radius, -SKIN))
    high = add(add(middle, half), (radius, radius, size[1] - SKIN))
    first, first_normal, first_point, first_row = 1.0, ZERO, ZERO, -1
    for row in range(count):
        if not touches_box(near, row, low, high):
            continue
        if near[row, at.OWNER] == at.PAWN:
            time, normal = _meet_pawn(near, row, feet, move, size)
            point = feet
        elif _misses_plane(near, row, feet, move, size, first):
            continue
        else:
            time, normal, point = _meet_face(near, row, feet, move, size, first)
        if time < first and not is_behind(near, row, normal):
            first, first_normal, first_point, first_row = time, normal, point, row
    return clamp(first, 0.0, 1.0), first_normal, first_point, first_row


@subkernel
def deepest_overlap(near: Floats, count: int, feet: Triple, size: Size) -> tuple[float, Triple]:
    """How deep the capsule is in any face, and the way out."""
    low, high = sub(feet, (size[0], size[0], 0.0)), add(feet, (size[0], size[0], size[1]))
    depth, way_out = 0.0, ZERO
    for face in range(count):
        if touches_box(near, face, low, high):
            gap, normal, _ = clearance(near, face, feet, size)
            if -gap > depth and not is_behind(near, face, normal):
                depth, way_out = -gap, normal
    return depth, way_out


@subkernel
def surface_under(near: Floats, count: int, point: Triple, drop: float) -> tuple[float, float]:
    """The height of the first face straight under a point, and its normal's Z (-1 if none)."""
    top, flatness, bottom = point[2] - drop, -1.0, along(point, UP, -drop)
    for face in range(count):
        if near[face, at.OWNER] == at.PAWN or not touches_box(near, face, bottom, point):
            continue
        a, normal = read(near, face, at.A), read(near, face, at.NORMAL)
        if abs(normal[2]) < 1e-6:
            continue
        on_plane = along(point, UP, -dot(sub(point, a), normal) / normal[2])
        b, c = read(near, face, at.B), read(near, face, at.C)
        if top <= on_plane[2] <= point[2] and _over_face(a, b, c, normal, on_plane):
            top, flatness = on_plane[2], abs(normal[2])
    return top, flatness
