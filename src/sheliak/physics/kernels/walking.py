"""What counts as ground, and how a pawn keeps to it over steps and slopes."""

from math import sqrt

from sheliak.core import Triple
from sheliak.core.kernels import subkernel

from .capsules import SKIN, Size, surface_under, sweep
from .sliding import slide_in_air, slide_on_ground
from .vectors import UP, ZERO, Floats, along, dot, length, scale, sub

Gait = tuple[float, float]
"""A step's height, and the least Z of a floor's normal."""

PERCH = 0.6
"""The least Z of the normal at which a ledge holds a pawn that has nothing else under it."""
TREAD_REACH = 0.6
"""How far past a steep touch, in radii, a step's top may begin."""
_SLIP = 0.02


@subkernel
def find_ground(
    near: Floats, count: int, feet: Triple, drop: float, size: Size, gait: Gait
) -> tuple[int, Triple, float]:
    """The face (or -1) that holds a pawn lowered by up to `drop`, its feet, the floor's height."""
    step, min_floor = gait
    time, normal, point, face = sweep(near, count, feet, (0.0, 0.0, -drop), size)
    rest = along(feet, UP, -drop * time)
    if face < 0 or normal[2] >= min_floor:
        return face, rest, point[2]
    # A steep touch is ground if it is the rim of a step or a ledge...
    inward = (-normal[0], -normal[1], 0.0)
    inward = scale(inward, 1.0 / length(inward))
    for reach, rise in ((0.01, 0.03), (TREAD_REACH * size[0], step)):
        probe = along(along(point, inward, reach), UP, rise)
        top, flatness = surface_under(near, count, probe, rise + 0.03)
        if flatness >= min_floor:
            if reach == 0.01:
                top = point[2]
                if normal[2] >= PERCH:
                    return face, rest, top
            below = step + size[0] * 0.5 - (top - point[2])
            if surface_under(near, count, (rest[0], rest[1], point[2]), below)[1] > 0.0:
                return face, rest, top
            break
    # ...or if the pawn is wedged, and would slip less than on the steepest floor.
    slipped, _ = slide_in_air(near, count, rest, (0.0, 0.0, -_SLIP), ZERO, size, min_floor)
    if rest[2] - slipped[2] < _SLIP * (1.0 - min_floor * min_floor) * 0.9:
        return face, rest, rest[2]
    return -1, feet, 0.0


@subkernel
def snap_distance(far: float, gait: Gait) -> float:
    """How far down a pawn follows the ground in a move of this length."""
    return gait[0] + far * sqrt(1.0 / (gait[1] * gait[1]) - 1.0) + 0.02


@subkernel
def walk(
    near: Floats,
    count: int,
    feet: Triple,
    floor_z: float,
    move: Triple,
    velocity: Triple,
    wish: Triple,
    size: Size,
    gait: Gait,
) -> tuple[int, Triple, float, Triple]:
    """Make a level move. Returns what `find_ground` does, and the velocity that is left.

    A move that meets something low is tried again from a step higher; the further one wins.
    """
    step, min_floor = gait
    snap = snap_distance(length(move), gait)
    best, best_face, best_floor, best_velocity = feet, -1, floor_z, velocity
    limit = floor_z + step + 2.0 * SKIN
    # The lower lifts are for steps under a lintel.
    for share in (0.0, 1.0, 0.6, 0.3):
        lift = (limit - feet[2]) * share
        if lift > 0.0:
            lift *= sweep(near, count, feet, (0.0, 0.0, lift), size)[0]
        start = along(feet, UP, lift)
        end, left, lowest, highest = slide_on_ground(
            near, count, start, move, velocity, wish, size, min_floor
        )
        if share == 0.0 or dot(sub(end, best), move) > 1e-3 * dot(move, move):
            face, rest, floor = find_ground(near, count, end, lift + snap, size, gait)
            if share == 0.0:
                best, best_face, best_floor = rest if face >= 0 else end, face, floor
                best_velocity = left
            elif face >= 0 and floor <= limit:
                best, best_face, best_floor, best_velocity = rest, face, floor, left
        if (lowest > limit) if share == 0.0 else (highest < feet[2] + size[1]):
            break
    return best_face, best, best_floor, best_velocity
