"""Pawns that have stood still for a moment, and which of them close a passage."""

from math import cos, sin, tau

import numpy as np

from sheliak.core.kernels import subkernel

from . import bodies as b
from .layout import Floats, Tables, X, Y, Z
from .probes import locate
from .search import PLUG_HEIGHT, PLUG_WIDTH, REACH, length

_STANDING_SECONDS = 0.5
# Two who are held up by each other must not both turn back: one is about to make way.
_HELD_UP_SECONDS = 2.0
_REST_RADIUS = 0.25
_RING_POINTS = 32
_TELEPORT_SPEED = 40.0


@subkernel
def watch_motion(bodies: Floats, dt: float) -> list[int]:
    """Measure speeds, and return who began or ceased to stand."""
    changed = [row for row in range(0)]  # noqa: C416  (Numba needs to see the type.)
    for me in range(len(bodies)):
        x, y = bodies[me, X], bodies[me, Y]
        vx, vy = (x - bodies[me, b.LAST_X]) / dt, (y - bodies[me, b.LAST_Y]) / dt
        if not length(vx, vy) < _TELEPORT_SPEED:
            vx = vy = 0.0
        bodies[me, b.SPEED_X], bodies[me, b.SPEED_Y] = vx, vy
        bodies[me, b.LAST_X], bodies[me, b.LAST_Y] = x, y
        bodies[me, b.STILL] += dt
        if not length(x - bodies[me, b.REST_X], y - bodies[me, b.REST_Y]) < _REST_RADIUS:
            bodies[me, b.REST_X], bodies[me, b.REST_Y], bodies[me, b.STILL] = x, y, 0.0
        wait = _HELD_UP_SECONDS if bodies[me, b.MODE] == b.FOLLOWING else _STANDING_SECONDS
        standing = 1.0 if bodies[me, b.SOLID] and bodies[me, b.STILL] >= wait else 0.0
        if standing != bodies[me, b.STANDING]:
            bodies[me, b.STANDING], bodies[me, b.PLUG] = standing, 0.0
            changed.append(me)
    return changed


@subkernel
def side_by_side(bodies: Floats, me: int, other: int, agent_radius: float) -> bool:
    """Whether one could be in the way of whoever walks round the other."""
    reach = bodies[me, b.RADIUS] + bodies[other, b.RADIUS] + 2.0 * (agent_radius + _REST_RADIUS)
    return bool(
        abs(bodies[other, X] - bodies[me, X]) < reach
        and abs(bodies[other, Y] - bodies[me, Y]) < reach
    )


@subkernel
def closes_passage(mesh: Tables, bodies: Floats, me: int, agent_radius: float) -> bool:
    """Whether the free ground around a pawn is in several pieces, so that none can go round it."""
    radius, z = bodies[me, b.RADIUS] + agent_radius, bodies[me, Z]
    arcs, was_free = 0, True
    near = [other for other in range(len(bodies)) if side_by_side(bodies, me, other, agent_radius)]
    for point in range(_RING_POINTS + 1):
        angle = tau * (point % _RING_POINTS) / _RING_POINTS
        x, y = bodies[me, X] + radius * cos(angle), bodies[me, Y] + radius * sin(angle)
        polygon, on_x, on_y, _ = locate(mesh, x, y, z, PLUG_HEIGHT)
        free = polygon >= 0 and length(on_x - x, on_y - y) < 1e-3
        for other in near:
            if (
                other != me
                and bodies[other, b.STANDING]
                and abs(bodies[other, Z] - z) < PLUG_HEIGHT
            ):
                apart = length(bodies[other, X] - x, bodies[other, Y] - y)
                free = free and apart > bodies[other, b.RADIUS] + agent_radius
        arcs += free and not was_free
        was_free = free
    return arcs > 1


@subkernel
def plugs_for(bodies: Floats, me: int, agent_radius: float) -> Floats:
    """The plugs that a pawn's path should avoid. Once it has stalled, all who stand are plugs."""
    plugs = np.empty((len(bodies), PLUG_WIDTH))
    column = b.STANDING if bodies[me, b.STALLED] > 1.0 else b.PLUG
    count = 0
    for other in range(len(bodies)):
        if other == me or not bodies[other, column]:
            continue
        x, y, z = bodies[other, X], bodies[other, Y], bodies[other, Z]
        reach = bodies[other, b.RADIUS] + agent_radius
        # There is no way round one who stands on the goal.
        off_goal = length(x - bodies[me, b.GOAL_X], y - bodies[me, b.GOAL_Y])
        if off_goal > reach or abs(z - bodies[me, b.GOAL_Z]) > PLUG_HEIGHT:
            plugs[count, X], plugs[count, Y], plugs[count, Z], plugs[count, REACH] = x, y, z, reach
            count += 1
    return plugs[:count]
