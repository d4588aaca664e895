"""Moves that a pawn does not choose. Each is swept, so none takes it through the level."""

from math import ceil, cos, sin

from sheliak.core import Triple
from sheliak.core.kernels import subkernel

from . import layout as at
from .capsules import HEAD_ROOM, SKIN, Size, clearance, deepest_overlap, sweep
from .nearby import gather, height_of, touches_box
from .sliding import slide_in_air
from .vectors import ZERO, Floats, Ints, add, along, clamp, length, read, scale, sub, write

PARTING_SPEED = 5.0
CRUSHED = 0.02
"""A platform that is this deep in a pawn has failed to push it, and passes through."""


@subkernel
def parting_move(pawns: Floats, pawn: int, dt: float) -> Triple:
    """The level move that takes a pawn out of the others that it overlaps."""
    move, feet = ZERO, read(pawns, pawn, at.X)
    if not pawns[pawn, at.SOLID]:
        return move
    for other in range(len(pawns)):
        x, y, z = sub(feet, read(pawns, other, at.X))
        reach = pawns[pawn, at.RADIUS] + pawns[other, at.RADIUS]
        if x * x + y * y >= (reach - SKIN) ** 2 or other == pawn or not pawns[other, at.SOLID]:
            continue
        if z > height_of(pawns, other) - HEAD_ROOM or -z > height_of(pawns, pawn) - HEAD_ROOM:
            continue
        apart = length((x, y, 0.0))
        x, y = (x / apart, y / apart) if apart > 1e-6 else (cos(pawn * 2.4), sin(pawn * 2.4))
        # A little askew, or two abreast in a passage would only press on its walls.
        move = along(move, (x - 0.3 * y, y + 0.3 * x, 0.0), reach - apart)
    far = length(move)
    return scale(move, clamp(PARTING_SPEED * dt / far, 0.0, 1.0))


@subkernel
def without_crushers(near: Floats, count: int, feet: Triple, size: Size) -> int:
    """Drop the platforms' faces that are well inside the pawn. Returns the new count."""
    for face in range(count - 1, -1, -1):
        if near[face, at.OWNER] < 0.0:
            break
        if clearance(near, face, feet, size)[0] < -CRUSHED:
            count -= 1
            for column in range(at.FACE_WIDTH):
                near[face, column] = near[count, column]
    return count


@subkernel
def without_entered(platforms: Floats, near: Floats, count: int, feet: Triple, size: Size) -> int:
    """Drop the faces of the blockers that the pawn is inside. Returns the new count."""
    radius, height = size
    for face in range(count - 1, -1, -1):
        if near[face, at.OWNER] < 0.0:
            break
        row = int(near[face, at.OWNER])
        if not platforms[row, at.BLOCKER]:
            continue
        low, high = (
            sub(read(platforms, row, at.LOW), feet),
            sub(read(platforms, row, at.HIGH), feet),
        )
        rise = clamp(0.0, low[2] - height + radius, high[2] - radius)
        gap = length((clamp(0.0, low[0], high[0]), clamp(0.0, low[1], high[1]), rise))
        if gap < radius - CRUSHED:
            count -= 1
            for column in range(at.FACE_WIDTH):
                near[face, column] = near[count, column]
    return count


@subkernel
def _fastest_platform(platforms: Floats, low: Triple, high: Triple) -> float:
    """The longest shift this tick of any platform that comes near a box; -1 if none does."""
    fastest = -1.0
    for platform in range(1, int(platforms[0, 0]) + 1):
        if platforms[platform, at.BLOCKER]:
            break  # Blockers come last.
        offset, far = (
            read(platforms, platform, at.OFFSET),
            length(read(platforms, platform, at.SHIFT)),
        )
        pad = (far + 0.1, far + 0.1, far + 0.1)
        close = touches_box(
            platforms, platform, sub(sub(low, offset), pad), add(sub(high, offset), pad)
        )
        if close and far > fastest:
            fastest = far
    return fastest


@subkernel
def carry(
    faces: Floats, cells: Ints, platforms: Floats, near: Floats, pawns: Floats, pawn: int, dt: float
) -> None:
    """Let platforms carry and push a pawn, and free one that was placed inside something."""
    start = feet = read(pawns, pawn, at.X)
    radius, min_floor = pawns[pawn, at.RADIUS], pawns[pawn, at.MIN_FLOOR_NORMAL]
    size = (radius, height_of(pawns, pawn))
    low, high = (-radius, -radius, 0.0), (radius, radius, size[1])
    fastest = _fastest_platform(platforms, add(feet, low), add(feet, high))
    write(pawns, pawn, at.RIDE_X, ZERO)
    pawns[pawn, at.CARRIED] = fastest >= 0.0 or pawns[pawn, at.PLACED] > 0.0
    if not pawns[pawn, at.CARRIED]:
        return
    # Platforms come on in parts too short to get past the pawn's axis. Part 0 is last tick's end.
    parts = int(clamp(float(ceil(fastest * 2.0 / radius)), 1.0, 256.0))
    room = size[1] if pawns[pawn, at.PLACED] else radius
    low, high = sub(low, (room, room, room)), add(high, (room, room, room))
    shift = ZERO
    for part in range(parts + 1):
        centre, rewind = feet, 1.0 - part / parts
        count = gather(faces, cells, platforms, near, add(feet, low), add(feet, high), rewind)
        count = without_entered(platforms, near, count, feet, size)
        if part == 0:
            face = sweep(near, count, feet, (0.0, 0.0, -CRUSHED), size)[3]
            if pawns[pawn, at.GROUNDED] and face >= 0 and near[face, at.OWNER] > 0.0:
                shift = read(platforms, int(near[face, at.OWNER]), at.SHIFT)
            continue
        move, unpushed, depth = scale(shift, 1.0 / parts), feet, 0.0
        for push in range(8):
            moved, _ = slide_in_air(near, count, feet, move, ZERO, size, min_floor)
            if length(sub(moved, centre)) + length(move) * 0.1 > room:
                break
            feet = moved
            if push == 0:
                unpushed = feet
            depth, way_out = deepest_overlap(near, count, feet, size)
            if depth <= 2.0 * SKIN:
                break
            move = scale(way_out, clamp(depth, 0.0, radius * 0.75))
        if depth > CRUSHED and not pawns[pawn, at.PLACED]:
            feet = unpushed
    write(pawns, pawn, at.X, feet)
    write(pawns, pawn, at.RIDE_X, scale(shift, 1.0 / dt))
    pawns[pawn, at.FLOOR_Z] += feet[2] - start[2]
