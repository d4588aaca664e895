"""Choosing a heading that meets neither a wall nor another pawn."""

from math import cos, inf, radians, sin, sqrt

from sheliak.core.kernels import subkernel

from . import bodies as b
from .layout import Floats, Tables, X, Y, Z
from .probes import cast
from .search import PLUG_HEIGHT, length

# Seconds ahead that a collision matters, and the gap that pawns like to keep.
_HORIZON = 0.8
_COMFORT = 0.12
# Two pawns this far apart cannot meet in that time, short of 20 m/s.
_TOO_FAR = 16.0
_SLOWEST_PACE = 3.0
# Turns to try, rightward first; then the four directions that the mesh's edges run in.
_TURNS = (0, -12, 12, -25, 25, -40, 40, -60, 60, -80, 80, -105, 105)
_COS = tuple(cos(radians(turn)) for turn in _TURNS)
_SIN = tuple(sin(radians(turn)) for turn in _TURNS)
_EDGE_X = (1.0, 0.0, -1.0, 0.0)
_EDGE_Y = (0.0, 1.0, 0.0, -1.0)
# Two who meet head on must pick opposite sides, so everyone likes the right.
_KEEP_RIGHT = 0.12
_KEEP_COURSE = 0.15
_PAWN_WEIGHT = 2.5
_WALL_WEIGHT = 1.0


@subkernel
def in_the_way(bodies: Floats, me: int, other: int) -> bool:
    level = abs(bodies[other, Z] - bodies[me, Z]) < PLUG_HEIGHT + 0.4
    return bool(other != me and bodies[other, b.SOLID] > 0.0 and level)


@subkernel
def _danger(bodies: Floats, me: int, speed_x: float, speed_y: float, horizon: float) -> float:
    """From 0 to 1: how soon and how squarely this velocity runs into a pawn."""
    worst, my_x, my_y = 0.0, bodies[me, X], bodies[me, Y]
    for other in range(len(bodies)):
        x, y = bodies[other, X] - my_x, bodies[other, Y] - my_y
        if x * x + y * y > _TOO_FAR * _TOO_FAR:
            continue
        vx, vy = speed_x - bodies[other, b.SPEED_X], speed_y - bodies[other, b.SPEED_Y]
        closing, square = x * vx + y * vy, vx * vx + vy * vy
        if closing <= 0.0 or other == me or not bodies[other, b.SOLID]:
            continue
        reach = bodies[me, b.RADIUS] + bodies[other, b.RADIUS] + _COMFORT
        miss = max(x * x + y * y - closing * closing / square, 0.0)
        if miss < reach * reach and in_the_way(bodies, me, other):
            time = max(closing / square - sqrt((reach * reach - miss) / square), 0.0)
            depth = 1.0 - sqrt(miss) / reach
            worst = max(worst, (1.0 - time / horizon) * min(0.15 + 2.0 * depth, 1.0))
    return worst


@subkernel
def choose_heading(
    mesh: Tables, bodies: Floats, me: int, x: float, y: float, distance: float, clear: bool
) -> tuple[float, float]:
    """The best unit direction near (x, y), or zero if walls leave none.

    `distance` is how far it means to go; `clear` promises that no wall lies that way.
    """
    speed = length(bodies[me, b.SPEED_X], bodies[me, b.SPEED_Y])
    pace = max(speed, _SLOWEST_PACE)
    horizon = min(_HORIZON, distance / pace + 0.05)
    if clear and _danger(bodies, me, x * pace, y * pace, horizon) <= 0.0:
        return x, y
    polygon, on_x, on_y = int(bodies[me, b.POLYGON]), bodies[me, b.ON_X], bodies[me, b.ON_Y]
    stopping = min(0.15 + 0.06 * speed, distance)
    look = min(stopping + 0.4, distance + 0.01)
    best_x, best_y, best = 0.0, 0.0, inf
    for option in range(len(_TURNS) + 4):
        if option < len(_TURNS):
            dx, dy = x * _COS[option] - y * _SIN[option], x * _SIN[option] + y * _COS[option]
        else:
            dx, dy = _EDGE_X[option - len(_TURNS)], _EDGE_Y[option - len(_TURNS)]
        ahead = dx * x + dy * y
        cost = 1.0 - ahead + _KEEP_RIGHT * max(x * dy - y * dx, 0.0)
        cost += _KEEP_COURSE * (1.0 - dx * bodies[me, b.OUT_X] - dy * bodies[me, b.OUT_Y])
        if cost >= best or ahead < -0.3:
            continue
        cost += _PAWN_WEIGHT * _danger(bodies, me, dx * pace, dy * pace, horizon)
        if cost >= best:
            continue
        if option > 0 or not clear:
            free = cast(mesh, polygon, on_x, on_y, dx * look, dy * look)[0]
            if free * look < stopping:
                continue
            cost += _WALL_WEIGHT * (1.0 - free)
        if cost < best:
            best_x, best_y, best = dx, dy, cost
    return best_x, best_y


@subkernel
def blocker_of(bodies: Floats, me: int, gap: float) -> int:
    """The nearest pawn that is ahead and within `gap` of touching, or -1."""
    nearest = -1
    for other in range(len(bodies)):
        x, y = bodies[other, X] - bodies[me, X], bodies[other, Y] - bodies[me, Y]
        apart = length(x, y) - bodies[me, b.RADIUS] - bodies[other, b.RADIUS]
        ahead = x * bodies[me, b.WISH_X] + y * bodies[me, b.WISH_Y] > 0.0
        if apart < gap and ahead and in_the_way(bodies, me, other):
            nearest, gap = other, apart
    return nearest
