"""A* over a navmesh's polygons."""

from math import inf, sqrt

import numpy as np

from sheliak.core.kernels import subkernel

from .layout import (
    AX,
    AY,
    BX,
    BY,
    DROP,
    END_LINK,
    FIRST_LINK,
    SIDE,
    TARGET,
    X0,
    X1,
    Y0,
    Y1,
    Floats,
    Ints,
    Tables,
    X,
    Y,
    Z,
)
from .probes import floor_at

# A plug is a standing pawn that closes a passage: X, Y, Z and how near to it nobody gets.
REACH = 3
PLUG_WIDTH = 4
PLUG_HEIGHT = 1.2
# The detours, in metres, that are worth taking to avoid a plug and a drop.
PLUG_COST = 200.0
DROP_COST = 2.0
# A little greed saves about 15 % of a search, for paths under 1 % longer.
_GREED = 1.1

_COST, _TOTAL, _AT_X, _AT_Y = range(4)
_POLYGON, _PARENT, _LINK = range(3)
_NEW, _OPEN, _CLOSED = range(3)


@subkernel
def length(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


@subkernel
def is_plugged(
    plugs: Floats, x: float, y: float, z: float, to_x: float, to_y: float, to_z: float
) -> bool:
    """Whether a straight walk runs into a plug. Walking away from one is free."""
    dx, dy = to_x - x, to_y - y
    for plug in range(len(plugs)):
        px, py = plugs[plug, X] - x, plugs[plug, Y] - y
        ahead = px * dx + py * dy
        if ahead > 0.0 and min(z, to_z) - PLUG_HEIGHT < plugs[plug, Z] < max(z, to_z) + PLUG_HEIGHT:
            share = min(ahead / (dx * dx + dy * dy), 1.0)
            if length(px - dx * share, py - dy * share) < plugs[plug, REACH]:
                return True
    return False


@subkernel
def _touches_plug(polygons: Floats, polygon: int, plugs: Floats) -> bool:
    for plug in range(len(plugs)):
        x, y, reach = plugs[plug, X], plugs[plug, Y], plugs[plug, REACH]
        across = max(polygons[polygon, X0] - x, x - polygons[polygon, X1])
        if max(across, max(polygons[polygon, Y0] - y, y - polygons[polygon, Y1])) < reach:
            return True
    return False


@subkernel
def _toll(
    mesh: Tables, plugs: Floats, polygon: int, x: float, y: float, to_x: float, to_y: float
) -> float:
    z, to_z = floor_at(mesh, polygon, x, y), floor_at(mesh, polygon, to_x, to_y)
    return PLUG_COST if is_plugged(plugs, x, y, z, to_x, to_y, to_z) else 0.0


@subkernel
def _crossing(along: float, off: float, goal_along: float, goal_off: float) -> float:
    """Where on a line the shortest way from a point to the goal touches it."""
    span = abs(off) + abs(goal_off)
    return along + (goal_along - along) * abs(off) / span if span > 0.0 else along


@subkernel
def search(
    mesh: Tables,
    start: int,
    x: float,
    y: float,
    goal: int,
    goal_x: float,
    goal_y: float,
    goal_z: float,
    plugs: Floats,
) -> tuple[Ints, int]:
    """The links to take, last first, and the polygon they lead to: `goal`, or the nearest to it.

    A node is a polygon, entered at the point of its portal that best serves the goal. A polygon
    that holds a plug has a node for each way in, since the plug may cut it in two.
    """
    polygons, links = mesh[0], mesh[1]
    first = len(polygons) + len(links)
    last = first + 1
    states = np.zeros(last + 1, np.uint8)
    numbers, trail = np.empty((last + 1, 4)), np.empty((last + 1, 3), np.int64)
    keys, heap = np.empty(2 * last + 2), np.empty(2 * last + 2, np.int64)
    numbers[first, _COST], numbers[first, _AT_X], numbers[first, _AT_Y] = 0.0, x, y
    trail[first, _POLYGON] = start
    keys[1], heap[1], size = 0.0, first, 1
    best, best_gap, arrival = first, inf, inf
    if not _touches_plug(polygons, start, plugs):
        states[start] = _CLOSED

    while size and keys[1] < arrival:
        node = heap[1]
        key, moved, hole = keys[size], heap[size], 1
        size -= 1
        while 2 * hole <= size:
            child = 2 * hole + (2 * hole < size and keys[2 * hole + 1] < keys[2 * hole])
            if keys[child] >= key:
                break
            keys[hole], heap[hole], hole = keys[child], heap[child], child
        keys[hole], heap[hole] = key, moved
        if states[node] == _CLOSED:
            continue
        states[node] = _CLOSED

        polygon = trail[node, _POLYGON]
        x, y, spent = numbers[node, _AT_X], numbers[node, _AT_Y], numbers[node, _COST]
        plugged = len(plugs) > 0 and _touches_plug(polygons, polygon, plugs)
        if polygon == goal:
            cost = spent + length(goal_x - x, goal_y - y)
            cost += _toll(mesh, plugs, polygon, x, y, goal_x, goal_y) if plugged else 0.0
            if cost < arrival:
                best, arrival = node, cost
        elif goal < 0:
            near_x = min(max(goal_x, polygons[polygon, X0]), polygons[polygon, X1])
            near_y = min(max(goal_y, polygons[polygon, Y0]), polygons[polygon, Y1])
            rise = floor_at(mesh, polygon, near_x, near_y) - goal_z
            gap = length(length(near_x - goal_x, near_y - goal_y), rise)
            if gap < best_gap:
                best, best_gap = node, gap

        for link in range(int(polygons[polygon, FIRST_LINK]), int(polygons[polygon, END_LINK])):
            target = other = int(links[link, TARGET])
            drops = links[link, SIDE] == DROP
            dead_end = polygons[target, END_LINK] - polygons[target, FIRST_LINK] == 1.0
            if dead_end and not drops and goal >= 0 and target != goal:
                continue
            if len(plugs) > 0 and _touches_plug(polygons, target, plugs):
                other = len(polygons) + link
            if states[other] == _CLOSED:
                continue
            px, py, bx, by = links[link, AX], links[link, AY], links[link, BX], links[link, BY]
            if not drops and px == bx:
                py = min(max(_crossing(y, x - px, goal_y, goal_x - px), py), by)
            elif not drops:
                px = min(max(_crossing(x, y - py, goal_x, goal_y - py), px), bx)
            cost = spent + length(px - x, py - y)
            if plugged:
                cost += _toll(mesh, plugs, polygon, x, y, px, py)
            if drops:
                cost += DROP_COST + length(bx - px, by - py)
                px, py = bx, by
            total = cost + _GREED * length(goal_x - px, goal_y - py)
            if states[other] == _OPEN and total >= numbers[other, _TOTAL]:
                continue
            if size + 1 == len(heap):
                continue
            states[other] = _OPEN
            numbers[other, _COST], numbers[other, _TOTAL] = cost, total
            numbers[other, _AT_X], numbers[other, _AT_Y] = px, py
            trail[other, _POLYGON], trail[other, _PARENT], trail[other, _LINK] = target, node, link
            size += 1
            hole = size
            while hole > 1 and keys[hole // 2] > total:
                keys[hole], heap[hole], hole = keys[hole // 2], heap[hole // 2], hole // 2
            keys[hole], heap[hole] = total, other

    count, node = 0, best
    while node != first:
        heap[count], node = trail[node, _LINK], trail[node, _PARENT]
        count += 1
    return heap[:count], trail[best, _POLYGON]
