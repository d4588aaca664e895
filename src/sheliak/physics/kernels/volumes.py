"""A capsule or a sphere against the level and its platforms."""

from math import ceil

from sheliak.core.kernels import kernel

from .capsules import deepest_overlap, sweep
from .nearby import gather
from .vectors import Floats, Ints, add, along, clamp, length, scale, sub

_PIECE = 2.0


@kernel("f8(f8[:, ::1], i8[::1], f8[:, ::1], f8[:, ::1], f8, f8, f8, f8, f8, f8, f8, f8)")
def probe_capsule(
    faces: Floats,
    cells: Ints,
    platforms: Floats,
    near: Floats,
    x: float,
    y: float,
    z: float,
    dx: float,
    dy: float,
    dz: float,
    radius: float,
    height: float,
) -> float:
    """The part of a move that is free. With no move: 1, less the depth of any overlap."""
    move, size = (dx, dy, dz), (radius, height)
    # A long diagonal's box would hold most of the level, so it is swept in pieces.
    pieces = int(clamp(float(ceil(length(move) / _PIECE)), 1.0, 256.0))
    move = scale(move, 1.0 / pieces)
    half = (abs(move[0]) * 0.5 + radius, abs(move[1]) * 0.5 + radius, abs(move[2]) * 0.5)
    for piece in range(pieces):
        feet = along((x, y, z), move, float(piece))
        middle = along(feet, move, 0.5)
        low, high = sub(middle, half), add(add(middle, half), (0.0, 0.0, height))
        count = gather(faces, cells, platforms, near, low, high, 0.0)
        if length(move) == 0.0:
            return 1.0 - deepest_overlap(near, count, feet, size)[0]
        time, _normal, _point, face = sweep(near, count, feet, move, size)
        if face >= 0:
            return (piece + time) / pieces
    return 1.0
