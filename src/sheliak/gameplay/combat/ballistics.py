"""The arcs of thrown things."""

from math import atan2, degrees, sqrt

from sheliak.core import Tracer, Triple, Vec3

_ARC_PIECES = 8


def solve_pitch(
    speed: float, gravity: float, distance: float, rise: float, *, high: bool = False
) -> float | None:
    """The pitch that carries a throw `distance` along and `rise` up; None if that is too far."""
    if gravity == 0.0:
        return degrees(atan2(rise, distance))
    square = speed * speed
    room = square * square - gravity * (gravity * distance * distance + 2.0 * rise * square)
    if room < 0.0:
        return None
    if distance == 0.0:
        return 90.0 if high or rise > 0.0 else -90.0
    return degrees(atan2(square + (sqrt(room) if high else -sqrt(room)), gravity * distance))


def arc_is_clear(
    tracer: Tracer, start: Vec3, velocity: Triple, gravity: float, seconds: float
) -> bool:
    """Whether the level leaves room for this much of a flight."""
    x, y, z = velocity
    before: Triple = start
    for piece in range(1, _ARC_PIECES + 1):
        time = seconds * piece / _ARC_PIECES
        rise = (z - gravity * time / 2) * time
        after = (start[0] + x * time, start[1] + y * time, start[2] + rise)
        if not tracer.clear_line(before, after):
            return False
        before = after
    return True
