"""Moves that turn along whatever they meet, on the ground and in the air."""

from math import inf

from sheliak.core import Triple
from sheliak.core.kernels import subkernel

from . import layout as at
from .capsules import Size, sweep
from .vectors import ZERO, Floats, along, cross, dot, length, scale

MAX_TURNS = 5


@subkernel
def _turn_in_air(way: Triple, normal: Triple, other: Triple, min_floor: float) -> Triple:
    """Turn along a surface without going into the `other`. Only a floor may add height."""
    into = dot(way, normal)
    if into >= 0.0:
        return way
    flat = (normal[0], normal[1], 0.0)
    if normal[2] >= min_floor:
        turned = (way[0], way[1], -dot(way, flat) / normal[2])
    elif normal[2] > 0.0 and way[2] > 0.0:
        turned = along(way, flat, -into / dot(flat, flat))
    else:
        turned = way
        if normal[2] > 0.0 and dot(way, flat) < 0.0:
            turned = along(way, flat, -dot(way, flat) / dot(flat, flat))
        turned = along(turned, normal, -dot(turned, normal))
    if dot(turned, other) >= -1e-10:
        return turned
    crease = cross(normal, other)
    if dot(crease, crease) < 1e-12:
        return ZERO
    turned = scale(crease, dot(way, crease) / dot(crease, crease))
    rise = way[2] if way[2] > 0.0 else 0.0
    if turned[2] > rise + 1e-10 and normal[2] < min_floor and other[2] < min_floor:
        return scale(turned, rise / turned[2])
    return turned


@subkernel
def slide_in_air(
    near: Floats,
    count: int,
    feet: Triple,
    move: Triple,
    velocity: Triple,
    size: Size,
    min_floor: float,
) -> tuple[Triple, Triple]:
    """Where a move ends, and what is left of the velocity."""
    other, rise = ZERO, velocity[2] if velocity[2] > 0.0 else 0.0
    for _ in range(MAX_TURNS):
        time, normal, _point, row = sweep(near, count, feet, move, size)
        feet = along(feet, move, time)
        if row < 0:
            break
        move = _turn_in_air(scale(move, 1.0 - time), normal, other, min_floor)
        velocity = _turn_in_air(velocity, normal, other, min_floor)
        other = normal
    return feet, (velocity[0], velocity[1], velocity[2] if velocity[2] < rise else rise)


@subkernel
def _turn_on_ground(way: Triple, wall: Triple, other: Triple) -> Triple:
    into = dot(way, wall)
    if into >= 0.0:
        return way
    turned = along(way, wall, -into)
    return turned if dot(turned, other) >= -1e-10 else ZERO


@subkernel
def slide_on_ground(
    near: Floats,
    count: int,
    feet: Triple,
    move: Triple,
    velocity: Triple,
    wish: Triple,
    size: Size,
    min_floor: float,
) -> tuple[Triple, Triple, float, float]:
    """As `slide_in_air` for a level move, which ramps lift without slowing.

    Also returns the heights of the lowest and the highest point at which it met a wall.
    """
    gradient, other, lowest, highest = ZERO, ZERO, inf, -inf
    for _ in range(MAX_TURNS):
        sloped = (move[0], move[1], dot(move, gradient))
        time, normal, point, row = sweep(near, count, feet, sloped, size)
        feet = along(feet, sloped, time)
        if row < 0:
            break
        move = scale(move, 1.0 - time)
        if normal[2] >= min_floor:
            gradient = (-normal[0] / normal[2], -normal[1] / normal[2], 0.0)
            continue
        if near[row, at.OWNER] != at.PAWN:
            lowest = point[2] if point[2] < lowest else lowest
            highest = point[2] if point[2] > highest else highest
        # Seen from above, the wall runs along its crease with the floor.
        wall = along((normal[0], normal[1], 0.0), gradient, normal[2])
        if length(wall) < 1e-9:
            break
        wall = scale(wall, 1.0 / length(wall))
        move = _turn_on_ground(move, wall, other)
        velocity = _turn_on_ground(velocity, wall, other)
        if other != ZERO and dot(move, wish) < 0.0:
            # Turned back by a corner: going on would shake between its two walls.
            velocity = ZERO
            break
        other = wall
    return feet, velocity, lowest, highest
